#include "weft/graph/loops.h"

#include <algorithm>
#include <limits>

#include "weft/array/prim.h"
#include "weft/graph/body.h"
#include "weft/graph/rules/loop.h"
#include "weft/graph/rules/loop_parts.h"

namespace weft::detail {
namespace {

// From a carry and slices to the next carry and then the outputs.
using Step = std::function<Leaves(LeafSpan carry, LeafSpan slices)>;

// Traces `step` and runs it, with the count, direction and kind of `loop`. The states that it
// writes join the carry. Those that it reads are constants, and so is a carry that it hands on as
// it is, which a gradient then need not keep for each step.
Leaves run_loop(Loop loop, LeafSpan start, LeafSpan slices, const Step& step) {
  // Nothing that could fail is hoisted out of a loop that may take no step.
  Staging staging(loop.is_while || loop.count == 0 ? Trace::Reach::kBranch : Trace::Reach::kBody);
  LoopOperands given = {{}, joined({slices}), {}};
  LoopOperands inside = {{}, staging.placeholders(given.argument_types()), {}};
  const Leaves carry = staging.placeholders(types_of(start));
  BodyStates states;
  Leaves returned;
  using enum BodyStates::Runs;
  const auto used = states.watch(staging, loop.is_while ? kIfChosen : kFixedTimes,
                                 [&] { returned = step(carry, inside.slices); });
  states.end_tracing();

  Leaves outputs;
  const auto add = [&](const Array& value, const Array& placeholder,
                       const std::optional<Array>& next) {
    (next ? given.carry : given.constants).push_back(value);
    (next ? inside.carry : inside.constants).push_back(placeholder);
    if (next) outputs.push_back(*next);
  };
  const auto changes = [&](size_t i) {
    return node_of(returned[i]) != node_of(carry[i]) || (loop.is_while && i == 0);
  };
  for (size_t i = 0; i < start.size(); ++i)
    add(start[i], carry[i], changes(i) ? std::optional(returned[i]) : none);
  for (const auto& [state, value, is_own_stream] : used) {
    add(value, state.placeholder,
        state.is_written() ? std::optional(next_state(state.placeholder, state.last)) : none);
  }
  append(outputs, std::span(returned).subspan(start.size()));
  const Staged body = staging.finish(joined({inside.carry, inside.slices, inside.constants}),
                                     outputs, Lifting::kArrays);

  loop.body = body.callee;
  loop.has_effect = body.callee->has_effect();
  loop.carries = static_cast<int>(given.carry.size());
  loop.slices = static_cast<int>(slices.size());
  if (loop.is_while && !prim::can_wait_for(start[0].device())) loop.body = masked_body(loop);
  const Leaves results =
      states.apply(loop, joined({given.carry, given.slices, given.constants, body.captures}));

  LeafSpan rest = results;
  Leaves last;
  for (size_t i = 0; i < start.size(); ++i)
    last.push_back(changes(i) ? take(rest, 1)[0] : start[i]);
  for (const BodyStates::Entry& entry : used) {
    if (entry.swapped.is_written()) BodyStates::write_back(entry, take(rest, 1)[0]);
  }
  return joined({last, rest});
}

FlatTree plain(const FlatTree& tree) { return {as_plain_arrays(tree.leaves), tree.names}; }

// The leaves of `next`, which has to be like `start`.
Leaves next_carry(const char* function, const FlatTree& start, const FlatTree& next) {
  const OpScope scope(function);
  FlatTree returned = plain(next);
  check_alike("the carry", {start, "at the start"}, {returned, "after a step"});
  return std::move(returned.leaves);
}

int64_t checked_count(const char* name, int64_t count) {
  if (count < 0) throw ValueError(message("{} cannot be negative, got {}", name, count));
  return count;
}

int64_t count_of_steps(const FlatTree& xs, std::optional<Int> length) {
  std::optional<int64_t> count;
  if (length) count = checked_count("length", *length);
  for (size_t i = 0; i < xs.leaves.size(); ++i) {
    const std::string name = xs.names[i].empty() ? "xs" : message("leaf {:?} of xs", xs.names[i]);
    if (xs.leaves[i].ndim() == 0) throw ShapeError(message("{} has no axis to step along", name));
    const int64_t extent = xs.leaves[i].shape()[0];
    if (count && extent != *count) {
      throw ShapeError(
          message("{} has {} slices, but the loop has {} steps", name, extent, *count));
    }
    count = extent;
  }
  if (!count) throw ValueError("needs xs to hold an array, or a length");
  return *count;
}

}  // namespace

ScanStep scan_leaves(const ScanBody& body, const FlatTree& start, const FlatTree& xs,
                     const ScanOptions& options) {
  static constexpr char kName[] = "scan";
  const CallScope scope(kName, Arrays(start.leaves), Arrays(xs.leaves));
  const FlatTree first = plain(start);
  Loop loop = {};
  loop.count = count_of_steps(xs, options.length);
  loop.reverse = options.reverse;
  // A loop has at least one operand.
  const bool has_none = xs.leaves.empty() && first.leaves.empty();
  const Leaves slices = has_none ? Leaves{zeros({loop.count, 0}, bool_)} : xs.leaves;
  const Leaves results = run_loop(loop, first.leaves, slices, [&](LeafSpan carry, LeafSpan x) {
    const ScanStep step = body(carry, x.first(xs.leaves.size()));
    return joined({next_carry(kName, first, step.carry), as_plain_arrays(step.outputs)});
  });
  LeafSpan rest = results;
  FlatTree last = {joined({take(rest, first.leaves.size())}), first.names};
  return {std::move(last), joined({rest})};
}

std::vector<Array> fori_loop_leaves(
    Int lower, Int upper,
    const std::function<FlatTree(const Array& i, std::span<const Array> carry)>& body,
    const FlatTree& start) {
  static constexpr char kName[] = "fori_loop";
  const CallScope scope(kName, Arrays(start.leaves));
  const FlatTree first = plain(start);
  Loop loop = {};
  loop.count = upper > lower ? checked_add(upper, checked_multiply(lower, -1)) : 0;
  const bool fits =
      Scalar(lower.value).fits(default_int()) && Scalar(upper.value).fits(default_int());
  const DType dtype = fits ? default_int() : int64;
  const Array counter = prim::constant(lower.value, int64, current_device());
  Leaves results =
      run_loop(loop, joined({first.leaves, {&counter, 1}}), {}, [&](LeafSpan carry, LeafSpan) {
        const Array& i = carry.back();
        Leaves next =
            next_carry(kName, first, body(prim::cast(i, dtype), carry.first(carry.size() - 1)));
        next.push_back(i + 1);
        return next;
      });
  results.pop_back();
  return results;
}

// The condition is the first carry, and so is computed at the end of each step.
std::vector<Array> while_loop_leaves(const std::function<Array(std::span<const Array>)>& condition,
                                     const TreeFunction& body, const FlatTree& start,
                                     const WhileOptions& options) {
  static constexpr char kName[] = "while_loop";
  const CallScope scope(kName, Arrays(start.leaves));
  const auto goes_on = [&](LeafSpan carry) {
    const OpScope::Suspension callback;
    const Array result = condition(carry);
    const OpScope again(kName);
    return as_flag(result, "the condition");
  };
  const FlatTree first = plain(start);
  const Array begins = goes_on(first.leaves);
  if (!options.max_steps && !prim::can_wait_for(begins.device())) {
    throw DeviceError("WebGPU cannot wait to learn when the loop ends; give it max_steps");
  }
  Loop loop = {};
  loop.count =
      checked_count("max_steps", options.max_steps.value_or(std::numeric_limits<int64_t>::max()));
  loop.is_while = true;
  Leaves results =
      run_loop(loop, joined({{&begins, 1}, first.leaves}), {}, [&](LeafSpan carry, LeafSpan) {
        const Leaves next = next_carry(kName, first, body(carry.subspan(1)));
        const Array flag = prim::transfer(goes_on(next), begins.device());
        return joined({{&flag, 1}, next});
      });
  results.erase(results.begin());
  return results;
}

}  // namespace weft::detail
