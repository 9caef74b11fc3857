#include "weft/array/core/lowering.h"

#include <algorithm>

#include "weft/array/core/words.h"

namespace weft::detail {
namespace {

// Writes the arguments and the program of one kernel.
class KernelBuilder {
 public:
  explicit KernelBuilder(Step& step) : step_(step), kernel_(step.kernel) {}

  void read_whole(Node* node) { add_argument(node, node->dtype, node->layout); }

  void fuse(const Fused& fused) {
    const Recipe& recipe = *fused.node->recipe;
    const int value =
        std::holds_alternative<View>(recipe.primitive())
            ? value_of(recipe.operands()[0], &fused)
            : compute(*fused.node, recipe.primitive(), recipe.operands(), fused.through);
    fused_values_.push_back({fused.node, value});
  }

  // Emits an Iota or a Map.
  int compute(const Node& node, const Primitive& primitive, Operands operands,
              const Fused* through) {
    const Map* map = std::get_if<Map>(&primitive);
    if (map == nullptr) {
      const int argument = add_argument(nullptr, int64, in_domain(node.layout, through));
      return emit({Instruction::Kind::kPlace, int64, {argument}});
    }
    Instruction instruction = {Instruction::Kind::kMap, node.dtype, {}, *map};
    for (size_t i = 0; i < operands.size(); ++i) {
      instruction.operands[i] = value_of(operands[i], through);
    }
    return map->op == ScalarOp::kCopy ? instruction.operands[0] : emit(std::move(instruction));
  }

  int value_of(Node* node, const Fused* through) {
    for (const auto& [fused, value] : fused_values_) {
      if (fused == node) return value;
    }
    Layout layout = in_domain(node->layout, through);
    for (int value = 0; value < kernel_.program.size(); ++value) {
      const Instruction& earlier = kernel_.program[value];
      if (earlier.kind != Instruction::Kind::kLoad) continue;
      const int argument = earlier.operands[0];
      if (step_.sources[argument].get() == node && kernel_.arguments[argument].layout == layout) {
        return value;
      }
    }
    const int argument = add_argument(node, node->dtype, std::move(layout));
    return emit({Instruction::Kind::kLoad, node->dtype, {argument}});
  }

 private:
  // A view of a map is the map of the same view of its operands, so the views that lie between an
  // input and the kernel's own node all end up in that input's layout.
  Layout in_domain(const Layout& input, const Fused* through) const {
    if (through == nullptr) return input.broadcast_to(kernel_.domain);
    Layout layout = input;
    for (; through != nullptr; through = through->through) {
      const Recipe& recipe = *through->node->recipe;
      layout =
          std::get<View>(recipe.primitive())
              .apply(layout.broadcast_to(recipe.operands()[0]->shape()), through->node->shape());
    }
    return layout.broadcast_to(kernel_.domain);
  }

  int add_argument(Node* source, DType dtype, Layout layout) {
    step_.sources.push_back(NodeRef::share(source));
    kernel_.arguments.push_back({dtype, std::move(layout)});
    return kernel_.arguments.size() - 1;
  }

  int emit(Instruction instruction) {
    kernel_.program.push_back(std::move(instruction));
    return kernel_.program.size() - 1;
  }

  Step& step_;
  Kernel& kernel_;
  SmallVector<std::pair<const Node*, int>, 16> fused_values_;
};

// Turns one primitive into its passes.
class Lowering {
 public:
  Lowering(const Node& result, const Primitive& primitive, Operands operands,
           std::span<const Fused* const> fused, int first_pass, Steps& steps)
      : result_(result),
        primitive_(primitive),
        operands_(operands),
        fused_(fused),
        first_pass_(first_pass),
        steps_(steps) {}

  void operator()(const Iota&) { compute_elementwise(); }
  void operator()(const Map&) { compute_elementwise(); }
  void operator()(const View&) {}
  void operator()(const CustomRule&) {}
  void operator()(const UpdateSlice& update) {
    copy(operands_[0], result_.layout);
    const auto& [start, step] = update.region;
    copy(operands_[1], result_.layout.sliced(start, step, operands_[1]->shape()));
  }
  void operator()(const Concatenate& concatenate) {
    Layout part = result_.layout;
    for (Node* operand : operands_) {
      part.shape = operand->shape();
      copy(operand, part);
      part.offset += part.shape[concatenate.axis] * part.strides[concatenate.axis];
    }
  }
  void operator()(const Gather&) { consume(operands_.first(1), operands_.subspan(1)); }
  void operator()(const Scatter&) {
    copy(operands_[0], result_.layout);
    consume(operands_.subspan(1, 1), operands_.subspan(2));
  }
  void operator()(const Compress&) { consume(operands_.last(1), operands_.first(1)); }
  void operator()(const Reduce&) { consume({}, operands_); }
  void operator()(const Scan&) { consume({}, operands_); }
  void operator()(const Sort&) { consume({}, operands_); }
  void operator()(const SearchSorted&) { consume(operands_.first(1), operands_.last(1)); }
  void operator()(const HostCall&) { consume(operands_, {}); }
  void operator()(const Matmul&) { consume(operands_, {}); }
  void operator()(const Transfer&) { consume(operands_, {}); }

 private:
  // Adds the next pass, unless it has nothing to do. `finish` supplies the program's results.
  template <class Finish>
  void add_pass(const Primitive& primitive, const Shape& domain, const Layout& output,
                Operands whole, const Finish& finish) {
    const int pass = next_pass_++;
    const auto members =
        fused_.first(std::ranges::find_if(fused_, [&](const Fused* f) { return f->pass > pass; }) -
                     fused_.begin());
    fused_ = fused_.subspan(members.size());
    if (pass < first_pass_ || result_.bytes() == 0 || element_count(domain) == 0) return;

    Step& step = steps_.emplace_back(primitive, domain, Argument{result_.dtype, output});
    KernelBuilder builder(step);
    for (Node* operand : whole) builder.read_whole(operand);
    for (const Fused* member : members) builder.fuse(*member);
    finish(builder, step.kernel.results);
    if (is_opaque(result_.dtype)) split_into_words(step.kernel);
  }

  void stream(const Primitive& primitive, const Layout& output, Operands whole, Operands streamed) {
    const Shape& domain = streamed.empty() ? result_.shape() : streamed[0]->shape();
    add_pass(primitive, domain, output, whole, [&](KernelBuilder& builder, auto& results) {
      for (Node* operand : streamed) results.push_back(builder.value_of(operand, nullptr));
    });
  }

  void consume(Operands whole, Operands streamed) {
    stream(primitive_, result_.layout, whole, streamed);
  }

  void copy(Node* operand, const Layout& part) {
    stream(Map{ScalarOp::kCopy}, part, {}, {&operand, 1});
  }

  void compute_elementwise() {
    add_pass(Map{ScalarOp::kCopy}, result_.shape(), result_.layout, {},
             [&](KernelBuilder& builder, auto& results) {
               results.push_back(builder.compute(result_, primitive_, operands_, nullptr));
             });
  }

  const Node& result_;
  const Primitive& primitive_;
  Operands operands_;
  std::span<const Fused* const> fused_;
  int first_pass_;
  Steps& steps_;
  int next_pass_ = 0;
};

}  // namespace

int pass_that_streams(const Primitive& primitive, int operand) {
  return std::visit(
      Overloaded{
          [](const Iota&) { return 0; },
          [](const Map&) { return 0; },
          [](const View&) { return kReadWhole; },
          [](const CustomRule&) { return kReadWhole; },
          [&](const UpdateSlice&) { return operand; },
          [&](const Concatenate&) { return operand; },
          [&](const Gather&) { return operand == 0 ? kReadWhole : 0; },
          [&](const Scatter&) { return operand == 1 ? kReadWhole : std::min(operand, 1); },
          [&](const Compress&) { return operand == 0 ? 0 : kReadWhole; },
          [](const Reduce&) { return 0; },
          [](const Scan&) { return 0; },
          [](const Sort&) { return 0; },
          [&](const SearchSorted&) { return operand == 0 ? kReadWhole : 0; },
          [](const HostCall&) { return kReadWhole; },
          [](const Matmul&) { return kReadWhole; },
          [](const Transfer&) { return kReadWhole; },
      },
      primitive);
}

Steps lower(const Node& result, const Primitive& primitive, Operands operands,
            std::span<const Fused* const> fused, int first_pass) {
  Steps steps;
  std::visit(Lowering(result, primitive, operands, fused, first_pass, steps), primitive);
  return steps;
}

}  // namespace weft::detail
