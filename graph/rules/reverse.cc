#include "weft/graph/rules/reverse.h"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>

#include "weft/array/prim.h"
#include "weft/array/prim/nodes.h"
#include "weft/graph/rules/activity.h"
#include "weft/graph/rules/call.h"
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

  // These have rules for all their operands and results at once.
  void operator()(const CustomRule&) const {}
  void operator()(const Call&) const {}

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

// A sum for each active node, which it has until it has passed that on.
class Flows {
 public:
  explicit Flows(Tape tape, Sweep sweep)
      : tape_(std::move(tape)), sweep_(sweep), sums_(tape_.size()) {}

  // Makes `node` one of those that the derivative is taken by.
  void add_input(const Array& input, Activity activity) {
    inputs_.try_emplace(node_of(input), Input{activity, {}});
  }

  void find_active_nodes() {
    for (const auto& [results, recipe, owns_effect] : tape_) {
      const Activities activities = activities_of_results(
          recipe->primitive(), activities_of(*recipe), results.size(), sweep_);
      for (int i = 0; i < results.size(); ++i) {
        const auto input = inputs_.find(results[i].get());
        const Activity activity =
            std::max(activities[i], input != inputs_.end() ? input->second.activity : kConstant);
        if (activity == kConstant || !is_float(results[i]->dtype)) continue;
        sums_.try_emplace(results[i].get(), *results[i], activity == kActiveWithSupport);
      }
    }
  }

  // Null for a constant.
  CotangentSum* find(const Node* node) {
    const auto found = sums_.find(node);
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
        const auto input = inputs_.find(entry.results[i].get());
        if (input != inputs_.end() && sums[i] != nullptr) input->second.arrived = sums[i]->state();
      }
      if (any_arrived) pass_on(entry, sums);
      for (const NodeRef& result : entry.results) sums_.erase(result.get());
    }
  }

  const CotangentSum::State& arrived_at(const Array& input) const {
    return inputs_.at(node_of(input)).arrived;
  }

 private:
  using enum Activity;

  struct Input {
    Activity activity;
    CotangentSum::State arrived;
  };

  Activities activities_of(const Recipe& recipe) {
    Activities activities;
    for (const Node* operand : recipe.operands()) {
      const CotangentSum* sum = find(operand);
      activities.push_back(sum == nullptr          ? kConstant
                           : sum->tracks_support() ? kActiveWithSupport
                                                   : kActive);
    }
    return activities;
  }

  void pass_on(const TapeEntry& entry, std::span<CotangentSum* const> sums) {
    const OriginScope scope(entry.recipe->origin());
    BackendChoice device;
    device.choose(entry.results[0]->backend);
    const Primitive& primitive = entry.recipe->primitive();
    const Operation operation(entry);
    SmallVector<CotangentSum*, kMaxArity> targets;
    for (const Node* operand : entry.recipe->operands()) targets.push_back(find(operand));

    if (const Call* call = std::get_if<Call>(&primitive)) {
      return pull_back_call(*call, operation.operands, targets, prim::arrays_of(entry.results),
                            sums, sweep_);
    }
    if (const auto* custom = std::get_if<CustomRule>(&primitive)) {
      // Without a rule the node would not be on this tape.
      const DerivativeRule& rule = *custom->rule;
      std::vector<Array> cotangents;
      for (CotangentSum* sum : sums) cotangents.push_back(sum->value());
      const std::vector<Array> parts = rule.backward(
          rule.reversal(operation.operands, prim::arrays_of(entry.results), cotangents));
      for (int i = 0; i < rule.inputs; ++i) {
        if (CotangentSum* target = targets[rule.results + i]) target->add(Cotangent(parts[i]));
      }
      return;
    }
    const Activities activities = activities_of(*entry.recipe);
    for (int i = 0; i < targets.size(); ++i) {
      if (targets[i] == nullptr) continue;
      const Cotangent g = sums[0]->bound_for(*targets[i]);
      const bool beside_constant = other_is_constant(primitive, activities, i, sweep_);
      std::visit(Transposition(operation, i, beside_constant, g, *targets[i]), primitive);
    }
  }

  Tape tape_;
  Sweep sweep_;
  std::unordered_map<const Node*, Input> inputs_;
  std::unordered_map<const Node*, CotangentSum> sums_;
};

}  // namespace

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

SumStates continue_pull_back(Tape tape, std::span<const Array> inputs, SumStates of_inputs,
                             std::span<const Array> outputs, SumStates of_outputs, Sweep sweep) {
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
    CotangentSum::State& state = of_outputs[i];
    if (sum == nullptr || !state.value) continue;
    if (sum->empty()) {
      sum->restore(std::move(state));
    } else {
      sum->add({*state.value, state.support, sum->tracks_support()});
    }
  }
  flows.run();
  for (size_t i = 0; i < inputs.size(); ++i) of_inputs[i] = flows.arrived_at(inputs[i]);
  return of_inputs;
}

}  // namespace weft::detail
