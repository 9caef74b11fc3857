#include "weft/graph/rules/reverse.h"

#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "weft/array/prim.h"
#include "weft/graph/rules/cotangent.h"
#include "weft/graph/rules/linearize.h"
#include "weft/graph/rules/partials.h"

namespace weft::detail {
namespace {

// Adds to `target` what the cotangent `g` of an operation's result means for one of its operands.
class Transposition {
 public:
  Transposition(const Operation& operation, int operand, bool other_is_constant, const Cotangent& g,
                CotangentSum& target)
      : operation_(operation),
        operand_(operand),
        other_is_constant_(other_is_constant),
        x_(operation.operands[operand]),
        g_(g),
        target_(target) {}

  void operator()(const Map& map) const {
    if (const auto part = times_partial(map.op, operation_, operand_, other_is_constant_, g_)) {
      target_.add(*part);
    }
  }

  void operator()(const View& view) const { std::visit(*this, view.kind); }
  void operator()(const Reshape&) const {
    add_moved([&](const Array& g) { return prim::reshape(g, x_.shape()); });
  }
  void operator()(const Broadcast&) const { target_.add(g_); }
  void operator()(const Transpose& transpose) const {
    add_moved(
        [&](const Array& g) { return prim::transpose(g, inverse_permutation(transpose.order)); });
  }
  void operator()(const Subarray& region) const { target_.add_in(region, g_); }
  void operator()(const Window& window) const {
    // Only a strided convolution or pooling leaves elements out, too few to be worth a pass.
    if (!g_.support()) target_.drop_support();
    const Array positions =
        prim::window(prim::iota(x_.shape()[window.axis], x_.device()),
                     {0, window.step, window.dilation}, operation_.result.shape().back());
    // One place in every window at a time: those are evenly spaced, and so are read in long runs.
    const Array by_place = positions.T();
    target_.add_at({&by_place, 1}, window.axis, g_.moved([&](const Array& g) {
      return prim::move_axis(g, x_.ndim(), window.axis);
    }));
  }

  void operator()(const UpdateSlice& update) const {
    const Shape& shape = operation_.operands[1].shape();
    const auto inside = [&](const Array& g) { return prim::subarray(g, update.region, shape); };
    if (operand_ == 1) return add_moved(inside);
    target_.add(g_.with_support().moved([&](Array g) {
      prim::update_slice(g, update.region,
                         prim::broadcast(prim::constant(0, g.dtype(), g.device()), shape));
      return g;
    }));
  }

  void operator()(const Concatenate& concatenate) const {
    const int axis = concatenate.axis;
    const int64_t start = operation_.start_of(operand_, axis);
    add_moved(
        [&](const Array& g) { return prim::slice_axis(g, axis, start, start + x_.shape()[axis]); });
  }

  void operator()(const Gather& gather) const {
    target_.add_at(operation_.operands_from(1), gather.axis, g_);
  }

  void operator()(const Scatter& scatter) const {
    const auto at_targets = [&](const Array& g) {
      return prim::gather(g, operation_.operands_from(2), scatter.axis);
    };
    const Cotangent part = operand_ == 0 ? g_ : g_.moved(at_targets);
    if (scatter.combine == Combine::kAdd) return target_.add(part);
    const ScatterWeights weights = scatter_weights(scatter, operation_);
    target_.add(part.times_constant(operand_ == 0 ? weights.base : weights.updates));
  }

  void operator()(const Compress&) const {
    if (x_.ndim() == 0) return target_.add(g_);
    target_.add_at(prim::nonzero(operation_.operands[1]), 0, g_);
  }

  void operator()(const Reduce& reduce) const {
    if (reduce.reduction == Reduction::kSum) {
      return target_.add(g_.with_value(prim::broadcast(g_.value(), x_.shape())));
    }
    const Array weights = reduction_weights(reduce, operation_);
    target_.add(reduce.reduction == Reduction::kProd ? g_.times(weights)
                                                     : g_.times_constant(weights));
  }

  void operator()(const Scan& scan) const {
    if (scan.reduction == Reduction::kSum) {
      add_moved([&](const Array& g) {
        return prim::scan(Reduction::kSum, g, scan.axis, /*reverse=*/true);
      });
    } else if (scan.reduction == Reduction::kProd) {
      // The recurrence needs the support at each round, whether or not the target does.
      const Cotangent later = solve_recurrence(x_, {g_.value(), g_.support(), true}, scan.axis);
      target_.add(later.times(shifted(operation_.result, scan.axis, 1, 1)));
    } else {
      target_.add_at(origins(scan, operation_), 0, g_);
    }
  }

  void operator()(const Sort& sort) const {
    if (!g_.support()) target_.drop_support();
    target_.add_at(origins(sort, operation_), 0, g_);
  }

  void operator()(const Matmul&) const {
    const Array& g = g_.value();
    const Array other =
        prim::swap_axes(operation_.operands[1 - operand_], x_.ndim() - 2, x_.ndim() - 1);
    target_.add(Cotangent(operand_ == 0 ? prim::matmul(g, other) : prim::matmul(other, g)));
  }

  void operator()(const Transfer&) const {
    add_moved([&](const Array& g) { return prim::transfer(g, x_.device()); });
  }

  void operator()(const HostCall&) const { throw TraceError("this function has no derivative"); }

  // `pull_back` applies the rule, to all the operands at once.
  void operator()(const CustomRule&) const {}

  // These give integers, to which nothing flows.
  void operator()(const Iota&) const {}
  void operator()(const SearchSorted&) const {}

 private:
  template <class Move>
  void add_moved(const Move& move) const {
    target_.add(g_.moved(move));
  }

  const Operation& operation_;
  int operand_;
  bool other_is_constant_;
  const Array& x_;
  const Cotangent& g_;
  CotangentSum& target_;
};

// A sum for each active node: one that changes with the inputs, other than by steps. The rest are
// constants, as is `x > 0`. A node has its sum until it has passed that on.
class Flows {
 public:
  Flows(const Tape& tape, std::span<const Array> inputs, Pass pass)
      : pass_(pass), sums_(tape.size()) {
    std::unordered_set<const Node*> sources;
    for (const Array& input : inputs) sources.insert(node_of(input));
    for (const auto& [node, recipe] : tape) {
      if (!is_float(node->dtype)) continue;
      bool is_active = sources.contains(node.get());
      bool needs_support = false;
      const Map* map = std::get_if<Map>(&recipe->primitive());
      for (int i = 0; i < std::ssize(recipe->operands()); ++i) {
        const CotangentSum* operand = find(recipe->operands()[i]);
        if (operand == nullptr || (map != nullptr && is_step_function(map->op, i))) continue;
        is_active = true;
        needs_support |= uses_support(*recipe, i, *operand);
      }
      if (is_active) sums_.try_emplace(node.get(), *node, needs_support && pass != Pass::kRecorded);
    }
  }

  CotangentSum* find(const Node* node) {
    const auto found = sums_.find(node);
    return found == sums_.end() ? nullptr : &found->second;
  }

  auto extract(const Node* node) { return sums_.extract(node); }

  // Whether `recipe` is a map of `operand` and a constant.
  bool other_is_constant(const Recipe& recipe, int operand) const {
    const Map* map = std::get_if<Map>(&recipe.primitive());
    return map != nullptr && !map->is_chain_rule && pass_ != Pass::kTransposed &&
           recipe.operands().size() == 2 && !sums_.contains(recipe.operands()[1 - operand]);
  }

 private:
  // Whether the rule for `operand` reads the support of its cotangent, or hands it to one that
  // does. So a ReLU after a matrix product costs no mask.
  bool uses_support(const Recipe& recipe, int operand, const CotangentSum& target) const {
    const bool hands_on = target.tracks_support();
    return std::visit(
        Overloaded{
            [&](const Map& map) {
              return hands_on ||
                     !has_constant_partial(map.op, operand, other_is_constant(recipe, operand));
            },
            [&](const Reduce& reduce) { return hands_on || reduce.reduction == Reduction::kProd; },
            [&](const Scan& scan) { return hands_on || scan.reduction == Reduction::kProd; },
            [](const Matmul&) { return false; }, [](const CustomRule&) { return false; },
            [&](const auto&) { return hands_on; }},
        recipe.primitive());
  }

  Pass pass_;
  std::unordered_map<const Node*, CotangentSum> sums_;
};

}  // namespace

std::vector<Array> pull_back(Tape tape, std::span<const Array> inputs,
                             std::span<const Array> outputs, std::span<const Array> cotangents,
                             Pass pass) {
  Flows flows(tape, inputs, pass);
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (CotangentSum* sum = flows.find(node_of(outputs[i]))) {
      sum->add(Cotangent::seed(cotangents[i], sum->tracks_support()));
    }
  }

  std::unordered_map<const Node*, Array> arrived;
  for (const Array& input : inputs) arrived.try_emplace(node_of(input));
  for (; !tape.empty(); tape.pop_back()) {
    const TapeEntry& entry = tape.back();
    auto flow = flows.extract(entry.node.get());
    if (!flow) continue;
    CotangentSum& sum = flow.mapped();
    const bool has_arrived = !sum.empty();
    if (const auto input = arrived.find(entry.node.get()); input != arrived.end()) {
      input->second = sum.value();
    }
    if (!has_arrived) continue;

    const OpScope::Suspension transform;
    const OpScope scope(entry.recipe->function());
    BackendChoice device;
    device.choose(entry.node->backend);
    const Operation operation(entry);
    if (const auto* custom = std::get_if<CustomRule>(&entry.recipe->primitive())) {
      // Without a rule the node would not be on this tape.
      const std::vector<Array> parts =
          custom->rule->backward(operation.operands, operation.result, sum.value());
      for (int i = 0; i < custom->rule->inputs; ++i) {
        if (CotangentSum* target = flows.find(node_of(operation.operands[1 + i]))) {
          target->add(Cotangent(parts[i]));
        }
      }
      continue;
    }
    for (int i = 0; i < operation.operands.size(); ++i) {
      if (CotangentSum* target = flows.find(node_of(operation.operands[i]))) {
        const Cotangent g = sum.bound_for(*target);
        std::visit(
            Transposition(operation, i, flows.other_is_constant(*entry.recipe, i), g, *target),
            entry.recipe->primitive());
      }
    }
  }

  std::vector<Array> gradients;
  gradients.reserve(inputs.size());
  for (const Array& input : inputs) gradients.push_back(arrived.at(node_of(input)));
  return gradients;
}

}  // namespace weft::detail
