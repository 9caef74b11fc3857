#include "weft/graph/rules/reverse.h"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>

#include "weft/array/prim.h"
#include "weft/array/prim/nodes.h"
#include "weft/array/runtime/shadow.h"
#include "weft/graph/rules/activity.h"
#include "weft/graph/rules/call.h"
#include "weft/graph/rules/cond.h"
#include "weft/graph/rules/cotangent.h"
#include "weft/graph/rules/custom_rule.h"
#include "weft/graph/rules/linearize.h"
#include "weft/graph/rules/loop.h"
#include "weft/graph/rules/partials.h"

namespace weft::detail {
namespace {

// The products of two stacks of matrices, summed over the leading axes that `shape` lacks or has
// with extent one. Those join the axis that the product sums over, so that no product is stored by
// itself.
Array summed_product(const Array& a, const Array& b, const Shape& shape) {
  const int rows = a.ndim() - 2;
  const int added = a.ndim() - shape.size();
  Dims kept;
  Dims summed;
  Shape batch;
  int64_t depth = a.shape().back();
  for (int axis = 0; axis < rows; ++axis) {
    const int64_t extent = a.shape()[axis];
    if (axis >= added && shape[axis - added] == extent) {
      kept.push_back(axis);
      batch.push_back(extent);
    } else {
      summed.push_back(axis);
      depth *= extent;
    }
  }
  if (summed.empty()) return prim::matmul(a, b);
  const auto regrouped = [&](const Array& x, int summed_at, const Shape& matrix) {
    Dims order = kept;
    order.append(Dims{rows, rows + 1});
    for (int position = kept.size() + summed_at; const int64_t axis : summed)
      order.insert_at(position++, axis);
    Shape target = batch;
    target.append(matrix);
    return prim::reshape(prim::transpose(x, order), target);
  };
  return prim::reshape(prim::matmul(regrouped(a, 1, {a.shape()[rows], depth}),
                                    regrouped(b, 0, {depth, b.shape().back()})),
                       shape);
}

// Adds to `target` what the cotangent `g` of an operation's result means for one of its operands.
class Transposition {
 public:
  Transposition(const Operation& operation, int operand, bool other_is_constant, Cotangent& g,
                CotangentSum& target, Sweep sweep)
      : operation_(operation),
        operand_(operand),
        other_is_constant_(other_is_constant),
        x_(operation.operands[operand]),
        g_(g),
        target_(target),
        sweep_(sweep) {}

  void operator()(const Map& map) const {
    if (const auto part =
            times_partial(map.op, operation_, operand_, other_is_constant_, g_, sweep_)) {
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
    if (operand_ == 1) {
      return add_moved(
          [&](const Array& g) { return own_copy(prim::subarray(g, update.region, shape)); });
    }
    target_.add(std::move(g_).cleared([&](Array& g, const Array& zero) {
      prim::update_slice(g, update.region, prim::broadcast(zero, shape));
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
    const auto indices = operation_.operands_from(2);
    if (scatter.combine == Combine::kSet && operand_ == 0) {
      return target_.add(std::move(g_).cleared([&](Array& g, const Array& zero) {
        prim::scatter(g, indices, scatter.axis, zero, Combine::kSet);
      }));
    }
    const Cotangent part = operand_ == 0 ? g_ : g_.moved(at_targets);
    const bool writes_once = scatter.combine == Combine::kSet && indices[0].size() == 1;
    if (scatter.combine == Combine::kAdd || writes_once) return target_.add(part);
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
        prim::swap_axes(operation_.operands[1 - operand_], g.ndim() - 2, g.ndim() - 1);
    const Shape& shape = target_.shape();
    target_.add(Cotangent(operand_ == 0 ? summed_product(g, other, shape)
                                        : summed_product(other, g, shape)));
  }

  void operator()(const Fft& fft) const {
    target_.add(Cotangent(prim::fourier(g_.value(), {fft.axis, !fft.inverse, fft.scale})));
  }

  void operator()(const Transfer&) const {
    add_moved([&](const Array& g) { return prim::transfer(g, x_.device()); });
  }

  // These are dealt with for all their operands and results at once.
  void operator()(const HostCall&) const {}
  void operator()(const CustomRule&) const {}
  void operator()(const Call&) const {}
  void operator()(const Loop&) const {}
  void operator()(const Cond&) const {}

  // These give integers, to which nothing flows.
  void operator()(const Iota&) const {}
  void operator()(const SearchSorted&) const {}

  // Its operands are constants.
  void operator()(const Eliminate&) const {}

 private:
  template <class Move>
  void add_moved(const Move& move) const {
    target_.add(g_.moved(move));
  }

  const Operation& operation_;
  int operand_;
  bool other_is_constant_;
  const Array& x_;
  Cotangent& g_;  // The rule for the base of a write uses it up.
  CotangentSum& target_;
  Sweep sweep_;
};

// A sum for each active node, which it has until it has passed that on.
class Flows {
 public:
  explicit Flows(Tape tape, Sweep sweep)
      : tape_(std::move(tape)), sweep_(sweep), sums_(tape_.size()) {}

  // Makes `node` one of those that the derivative is taken by.
  void add_input(const Array& input, Activity activity) {
    inputs_.try_emplace(key_of(node_of(input)), Input{activity, {}});
  }

  void find_active_nodes() {
    for (const auto& [results, recipe, owns_effect] : tape_) {
      const Activities activities = activities_of_results(
          recipe->primitive(), activities_of(*recipe), results.size(), sweep_);
      for (int i = 0; i < results.size(); ++i) {
        const Node* key = key_of(results[i].get());
        const auto input = inputs_.find(key);
        const Activity activity =
            std::max(activities[i], input != inputs_.end() ? input->second.activity : kConstant);
        if (activity == kConstant || !is_inexact(results[i]->dtype)) continue;
        sums_.try_emplace(key, *results[i], activity == kActiveWithSupport);
        if (input == inputs_.end() && repeats_matrices(*recipe, *results[i])) {
          broadcast_from_.emplace(key, recipe->operands()[0]);
        }
      }
    }
  }

  // Null for a constant.
  CotangentSum* find(const Node* node) {
    const auto found = sums_.find(key_of(node));
    return found == sums_.end() ? nullptr : &found->second;
  }

  // Goes back along the tape, and lets go of it.
  void run() {
    for (; !tape_.empty(); tape_.pop_back()) {
      const TapeEntry& entry = tape_.back();
      SmallVector<CotangentSum*, 1> sums;
      for (const NodeRef& result : entry.results) sums.push_back(find(result.get()));
      const auto has_arrived = [](const CotangentSum* sum) {
        return sum != nullptr && !sum->empty();
      };
      const bool any_arrived = std::ranges::any_of(sums, has_arrived);
      for (int i = 0; i < sums.size(); ++i) {
        const auto input = inputs_.find(key_of(entry.results[i].get()));
        if (input != inputs_.end() && sums[i] != nullptr) input->second.arrived = sums[i]->state();
      }
      if (any_arrived) pass_on(entry, sums);
      for (const NodeRef& result : entry.results) sums_.erase(key_of(result.get()));
    }
  }

  const Change& arrived_at(const Array& input) {
    return inputs_.at(key_of(node_of(input))).arrived;
  }

 private:
  using enum Activity;

  struct Input {
    Activity activity;
    Change arrived;
  };

  // An enclosing trace may give a node its shadow while this runs. It is still known by its
  // address.
  const Node* key_of(const Node* node) {
    return !node->is_in_a_table() || sums_.contains(node) || inputs_.contains(node)
               ? node
               : identity_of(node);
  }

  static bool repeats_matrices(const Recipe& recipe, const Node& result) {
    const View* view = std::get_if<View>(&recipe.primitive());
    if (view == nullptr || !std::holds_alternative<Broadcast>(view->kind)) return false;
    const Shape& from = recipe.operands()[0]->shape();
    return from.size() >= 2 && from != result.shape() &&
           std::equal(from.end() - 2, from.end(), result.shape().end() - 2);
  }

  Activities activities_of(const Recipe& recipe) {
    Activities activities;
    for (const Node* operand : recipe.operands()) activities.push_back(activity_of(find(operand)));
    return activities;
  }

  // A product sends its cotangent straight to the matrices that were broadcast.
  CotangentSum* target_of(const Node* operand, const Primitive& consumer) {
    const auto source =
        is<Matmul>(consumer) ? broadcast_from_.find(key_of(operand)) : broadcast_from_.end();
    return find(source != broadcast_from_.end() ? source->second : operand);
  }

  void pass_on(const TapeEntry& entry, std::span<CotangentSum* const> sums) {
    const OriginScope scope(entry.recipe->origin());
    BackendChoice device;
    device.choose(entry.results[0]->backend);
    const Primitive& primitive = entry.recipe->primitive();
    if (is<HostCall>(primitive)) throw TraceError(kNoDerivative);
    const Operation operation(entry);
    SmallVector<CotangentSum*, kMaxArity> targets;
    for (const Node* operand : entry.recipe->operands())
      targets.push_back(target_of(operand, primitive));

    if (is<Call, Loop, Cond, CustomRule>(primitive)) {
      const Leaves results = prim::arrays_of(entry.results);
      const Backflow flow = {operation.operands, targets, results, sums, sweep_};
      if (const auto* call = std::get_if<Call>(&primitive)) return pull_back(*call, flow);
      if (const auto* loop = std::get_if<Loop>(&primitive)) return pull_back(*loop, flow);
      if (const auto* cond = std::get_if<Cond>(&primitive)) return pull_back(*cond, flow);
      return pull_back(std::get<CustomRule>(primitive), flow);
    }
    const Activities activities = activities_of(*entry.recipe);
    // The base of a write comes last, and so can take over the sum.
    const bool is_write = is<UpdateSlice, Scatter>(primitive);
    for (int turn = 0; turn < targets.size(); ++turn) {
      const int i = is_write ? targets.size() - 1 - turn : turn;
      if (targets[i] == nullptr) continue;
      Cotangent g =
          is_write && i == 0 ? sums[0]->hand_over_to(*targets[i]) : sums[0]->bound_for(*targets[i]);
      const bool beside_constant = other_is_constant(primitive, activities, i, sweep_);
      std::visit(Transposition(operation, i, beside_constant, g, *targets[i], sweep_), primitive);
    }
  }

  Tape tape_;
  Sweep sweep_;
  std::unordered_map<const Node*, Input> inputs_;
  std::unordered_map<const Node*, CotangentSum> sums_;
  std::unordered_map<const Node*, const Node*> broadcast_from_;
};

Changes states_of(std::span<CotangentSum* const> sums) {
  Changes states;
  for (const CotangentSum* sum : sums) states.push_back(sum != nullptr ? sum->state() : Change());
  return states;
}

}  // namespace

Changes Backflow::arrived() const { return states_of(sums); }

Changes Backflow::at_targets() const { return states_of(targets); }

bool Backflow::has_own_target(size_t operand) const {
  return targets[operand] != nullptr && std::ranges::count(targets, targets[operand]) == 1;
}

std::vector<bool> Backflow::active_operands() const {
  std::vector<bool> active;
  for (const CotangentSum* target : targets) active.push_back(target != nullptr);
  return active;
}

std::vector<Array> pull_back(Tape tape, std::span<const Array> inputs,
                             std::span<const Array> outputs, std::span<const Array> cotangents,
                             Sweep sweep) {
  Flows flows(std::move(tape), sweep);
  for (const Array& input : inputs) flows.add_input(input, Activity::kActive);
  flows.find_active_nodes();
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (CotangentSum* sum = flows.find(node_of(outputs[i]))) {
      sum->add(Cotangent::seed(cotangents[i], sum->tracks_support()));
    }
  }
  flows.run();

  std::vector<Array> gradients;
  gradients.reserve(inputs.size());
  for (const Array& input : inputs) {
    const std::optional<Array>& arrived = flows.arrived_at(input).value;
    gradients.push_back(arrived ? *arrived : zeros_like(input));
  }
  return gradients;
}

Changes continue_pull_back(Tape tape, std::span<const Array> inputs, Changes of_inputs,
                           std::span<const Array> outputs, Changes of_outputs, Sweep sweep) {
  Flows flows(std::move(tape), sweep);
  for (size_t i = 0; i < inputs.size(); ++i) {
    flows.add_input(inputs[i],
                    of_inputs[i].tracks_support ? Activity::kActiveWithSupport : Activity::kActive);
  }
  flows.find_active_nodes();
  for (size_t i = 0; i < inputs.size(); ++i) {
    flows.find(node_of(inputs[i]))->restore(std::move(of_inputs[i]));
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    CotangentSum* sum = flows.find(node_of(outputs[i]));
    Change& state = of_outputs[i];
    if (sum == nullptr || !state.value) continue;
    if (sum->empty()) {
      sum->restore(std::move(state));
    } else {
      sum->add(state);
    }
  }
  flows.run();
  for (size_t i = 0; i < inputs.size(); ++i) of_inputs[i] = flows.arrived_at(inputs[i]);
  return of_inputs;
}

}  // namespace weft::detail
