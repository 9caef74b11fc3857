#include "weft/graph/rules/reverse.h"

#include <optional>
#include <unordered_map>

#include "weft/array/prim.h"
#include "weft/graph/rules/linearize.h"
#include "weft/graph/rules/partials.h"

namespace weft::detail {
namespace {

// Undoes a broadcast.
Array sum_to(const Array& x, const Shape& shape) {
  Dims axes;
  const int added = x.ndim() - shape.size();
  for (int axis = 0; axis < x.ndim(); ++axis) {
    if (x.shape()[axis] != (axis < added ? 1 : shape[axis - added])) axes.push_back(axis);
  }
  return prim::reshape(axes.empty() ? x : prim::reduce(Reduction::kSum, x, axes, true), shape);
}

// The sum of what has flowed back to one node so far. Parts are added where they belong, so a loop
// over the rows of an array is differentiated in linear time.
class Cotangent {
 public:
  explicit Cotangent(const Node& node) : node_(node) {}

  bool empty() const { return !sum_.has_value(); }

  // Zeros if nothing has arrived.
  Array& sum() {
    if (empty())
      sum_ = prim::broadcast(prim::constant(0, node_.dtype, Device(node_.backend)), node_.shape());
    return *sum_;
  }

  // `part` has the node's shape, or one that the node was broadcast to.
  void add(const Array& part) {
    const Array fitted = prim::cast(sum_to(part, node_.shape()), node_.dtype);
    sum_ = empty() ? fitted : *sum_ + fitted;
  }

  void add_in(const Subarray& region, const Array& part) {
    const Array total = empty() ? part : prim::subarray(*sum_, region, part.shape()) + part;
    prim::update_slice(sum(), region, total);
  }

  void add_at(std::span<const Array> indices, int axis, const Array& part) {
    prim::scatter(sum(), indices, axis, part, Combine::kAdd);
  }

 private:
  const Node& node_;
  std::optional<Array> sum_;
};

// Adds to `target` what the cotangent `g` of an operation's result means for one of its operands.
class Transposition {
 public:
  Transposition(const Operation& operation, int operand, const Array& g, Cotangent& target)
      : operation_(operation),
        operand_(operand),
        x_(operation.operands[operand]),
        g_(g),
        target_(target) {}

  void operator()(const Map& map) const {
    if (const auto part = times_partial(map.op, operation_, operand_, g_)) target_.add(*part);
  }

  void operator()(const View& view) const { std::visit(*this, view.kind); }
  void operator()(const Reshape&) const { target_.add(prim::reshape(g_, x_.shape())); }
  void operator()(const Broadcast&) const { target_.add(g_); }
  void operator()(const Transpose& transpose) const {
    target_.add(prim::transpose(g_, inverse_permutation(transpose.order)));
  }
  void operator()(const Subarray& region) const { target_.add_in(region, g_); }
  void operator()(const Window& window) const {
    const Array positions = prim::window(prim::iota(x_.shape()[window.axis], x_.device()),
                                         {0, window.step, window.dilation}, g_.shape().back());
    // One place in every window at a time: those are evenly spaced, and so are read in long runs.
    const Array by_place = positions.T();
    target_.add_at({&by_place, 1}, window.axis, prim::move_axis(g_, x_.ndim(), window.axis));
  }

  void operator()(const UpdateSlice& update) const {
    const Array& part = operation_.operands[1];
    if (operand_ == 1) return target_.add(prim::subarray(g_, update.region, part.shape()));
    Array rest = g_;
    prim::update_slice(rest, update.region, zeros_like(part));
    target_.add(rest);
  }

  void operator()(const Concatenate& concatenate) const {
    const int64_t start = operation_.start_of(operand_, concatenate.axis);
    target_.add(
        prim::slice_axis(g_, concatenate.axis, start, start + x_.shape()[concatenate.axis]));
  }

  void operator()(const Gather& gather) const {
    target_.add_at(operation_.operands_from(1), gather.axis, g_);
  }

  void operator()(const Scatter& scatter) const {
    const Array part =
        operand_ == 0 ? g_ : prim::gather(g_, operation_.operands_from(2), scatter.axis);
    if (scatter.combine == Combine::kAdd) return target_.add(part);
    const ScatterWeights weights = scatter_weights(scatter, operation_);
    target_.add(mul_zero(part, operand_ == 0 ? weights.base : weights.updates));
  }

  void operator()(const Compress&) const {
    if (x_.ndim() == 0) return target_.add(g_);
    target_.add_at(prim::nonzero(operation_.operands[1]), 0, g_);
  }

  void operator()(const Reduce& reduce) const {
    target_.add(reduce.reduction == Reduction::kSum
                    ? prim::broadcast(g_, x_.shape())
                    : mul_zero(g_, reduction_weights(reduce, operation_)));
  }

  void operator()(const Scan& scan) const {
    const auto flip = [&](const Array& array) { return prim::flip_axis(array, scan.axis); };
    if (scan.reduction == Reduction::kSum) {
      target_.add(prim::scan(Reduction::kSum, g_, scan.axis, /*reverse=*/true));
    } else if (scan.reduction == Reduction::kProd) {
      const Array later =
          flip(solve_recurrence(shifted(flip(x_), scan.axis, 1, 0), flip(g_), scan.axis));
      target_.add(mul_zero(shifted(operation_.result, scan.axis, 1, 1), later));
    } else {
      target_.add_at(origins(scan, operation_), 0, g_);
    }
  }

  void operator()(const Sort& sort) const { target_.add_at(origins(sort, operation_), 0, g_); }

  void operator()(const Matmul&) const {
    const Array other =
        prim::swap_axes(operation_.operands[1 - operand_], x_.ndim() - 2, x_.ndim() - 1);
    target_.add(operand_ == 0 ? prim::matmul(g_, other) : prim::matmul(other, g_));
  }

  void operator()(const Transfer&) const { target_.add(prim::transfer(g_, x_.device())); }

  void operator()(const HostCall&) const { throw TraceError("this function has no derivative"); }

  // `pull_back` applies the rule, to all the operands at once.
  void operator()(const CustomRule&) const {}

  // These give integers, to which nothing flows.
  void operator()(const Iota&) const {}
  void operator()(const SearchSorted&) const {}

 private:
  const Operation& operation_;
  int operand_;
  const Array& x_;
  const Array& g_;
  Cotangent& target_;
};

}  // namespace

std::vector<Array> pull_back(Tape tape, std::span<const Array> inputs,
                             std::span<const Array> outputs, std::span<const Array> cotangents) {
  // A float node has an entry until it has passed its cotangent on.
  std::unordered_map<const Node*, Cotangent> flows(tape.size());
  for (const TapeEntry& entry : tape) {
    if (is_float(entry.node->dtype)) flows.try_emplace(entry.node.get(), *entry.node);
  }
  const auto flow_of = [&](const Array& array) -> Cotangent* {
    const auto found = flows.find(node_of(array));
    return found == flows.end() ? nullptr : &found->second;
  };
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (Cotangent* flow = flow_of(outputs[i])) flow->add(cotangents[i]);
  }

  std::unordered_map<const Node*, Array> arrived;
  for (const Array& input : inputs) arrived.try_emplace(node_of(input));
  for (; !tape.empty(); tape.pop_back()) {
    const TapeEntry& entry = tape.back();
    auto flow = flows.extract(entry.node.get());
    if (const auto input = arrived.find(entry.node.get()); input != arrived.end()) {
      input->second = flow.mapped().sum();
    }
    if (!flow || flow.mapped().empty()) continue;

    const OpScope::Suspension transform;
    const OpScope scope(entry.recipe->function());
    BackendChoice device;
    device.choose(entry.node->backend);
    const Operation operation(entry);
    if (const auto* custom = std::get_if<CustomRule>(&entry.recipe->primitive())) {
      // Without a rule the node would not be on this tape.
      const std::vector<Array> parts =
          custom->rule->backward(operation.operands, operation.result, flow.mapped().sum());
      for (int i = 0; i < custom->rule->inputs; ++i) {
        if (Cotangent* target = flow_of(operation.operands[1 + i])) target->add(parts[i]);
      }
      continue;
    }
    for (int i = 0; i < operation.operands.size(); ++i) {
      if (Cotangent* target = flow_of(operation.operands[i])) {
        std::visit(Transposition(operation, i, flow.mapped().sum(), *target),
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
