#include "weft/graph/rules/call.h"

#include <algorithm>
#include <memory>
#include <string>
#include <unordered_set>
#include <utility>

#include "weft/array/capture.h"
#include "weft/array/ir/inlining_scope.h"
#include "weft/array/prim.h"
#include "weft/array/prim/nodes.h"
#include "weft/array/runtime/apply.h"
#include "weft/graph/rules/batching.h"
#include "weft/graph/rules/replay.h"

namespace weft::detail {
namespace {

using Leaves = std::vector<Array>;

template <class T, class Make>
std::shared_ptr<const T> derived(const Callee& callee, std::string key, const Make& make) {
  key += static_cast<char>(current_precision());
  return std::static_pointer_cast<const T>(
      callee.derived(key, [&]() -> std::shared_ptr<const void> {
        const CaptureScope::Suspension no_variable_of_the_users;
        return make();
      }));
}

Leaves placeholders_like(std::span<const Array> arrays, const ScopedTrace& trace) {
  Leaves placeholders;
  for (const Array& array : arrays) {
    const Node& node = *node_of(array);
    placeholders.emplace_back(
        make_placeholder(node.dtype, node.shape(), node.backend, trace.trace()));
  }
  return placeholders;
}

Callee::Ref callee_of(ScopedTrace& trace, std::span<const Array> inputs,
                      std::span<const Array> outputs) {
  const auto from = prim::nodes_of(inputs);
  const auto to = prim::nodes_of(outputs);
  return std::make_shared<const Callee>(close_over(needed_for(trace.close(), to, from), from, to));
}

Leaves in_c_order(std::span<const Array> arrays) {
  Leaves ordered;
  for (const Array& array : arrays) ordered.push_back(prim::in_c_order(array));
  return ordered;
}

Leaves inlined(const Callee& callee, std::span<const Array> arguments) {
  return outputs_of(callee.closure(), replay(callee.closure(), in_c_order(arguments)));
}

// The derivatives that are being taken through some arrays.
struct Differentiation {
  explicit Differentiation(std::span<const Array> arrays) {
    std::unordered_set<const Node*> seen;
    for (const Array& array : arrays) {
      for (const std::shared_ptr<Trace>& trace : node_of(array)->traces) {
        if (!trace->open() || trace->is_abstract()) continue;
        if (!traces.contains(trace.get())) traces.push_back(trace.get());
        repeats_an_array |= !seen.insert(node_of(array)).second;
      }
    }
  }

  SmallVector<const Trace*, 2> traces;
  bool repeats_an_array = false;
};

// The values that a backward function is given rather than computes again: those of products,
// reductions and the like, and of effects.
Function::ValueIds residuals_of(const Function& function) {
  Function::ValueIds residuals;
  for (const Function::Equation& equation : function.equations) {
    if (is<Iota, Map, View, UpdateSlice, Concatenate, Transfer, CustomRule>(equation.primitive))
      continue;
    for (int i = 0; i < equation.results; ++i) residuals.push_back(equation.first_result + i);
  }
  return residuals;
}

Callee::Ref with_residuals(const Callee& callee) {
  return derived<Callee>(callee, "residuals", [&] {
    Closure closure = callee.closure();
    closure.function.outputs.append(residuals_of(closure.function));
    return std::make_shared<const Callee>(std::move(closure));
  });
}

// Calls `visit` with each array of some sums.
template <class Visit>
void for_each_array(SumStates& states, const Visit& visit) {
  for (CotangentSum::State& state : states) {
    if (state.value) visit(*state.value);
    if (state.support) visit(*state.support);
  }
}

void append_arrays(SumStates& states, Leaves& arrays) {
  for_each_array(states, [&](const Array& array) { arrays.push_back(array); });
}

void take_arrays(SumStates& states, std::span<const Array>& arrays) {
  for_each_array(states, [&](Array& array) {
    array = arrays.front();
    arrays = arrays.subspan(1);
  });
}

// All that a backward function assumes of a sum.
char form_of(const CotangentSum* sum) {
  if (sum == nullptr) return 'c';
  const auto [value, tracks_support, support] = sum->state();
  return static_cast<char>('0' + (value ? 1 : 0) + (tracks_support ? 2 : 0) + (support ? 4 : 0));
}

// A function from a Call's operands, its residuals, and the arrays of the sums of its active
// operands and of its results, to the arrays of the sums of those operands.
struct BackwardFunction {
  Callee::Ref callee;
  SumStates form_of_results;  // With empty arrays.
};

// What `pull_back_call` is given.
struct Boundary {
  Leaves flattened() {
    Leaves all(operands.begin(), operands.end());
    all.insert(all.end(), residuals.begin(), residuals.end());
    append_arrays(of_operands, all);
    append_arrays(of_results, all);
    return all;
  }

  std::span<const Array> operands;
  std::span<const Array> residuals;
  std::vector<size_t> active;  // Among the operands.
  SumStates of_operands;
  SumStates of_results;
};

BackwardFunction trace_backward(const Callee& forward, Boundary boundary, Sweep sweep) {
  ScopedTrace staging(Trace::Kind::kStaging);
  Leaves inputs = placeholders_like(boundary.flattened(), staging);
  const size_t count = boundary.operands.size();
  std::span<const Array> of_sums = std::span(inputs).subspan(count + boundary.residuals.size());
  take_arrays(boundary.of_operands, of_sums);
  take_arrays(boundary.of_results, of_sums);

  ScopedTrace recording(Trace::Kind::kConcrete);
  Leaves arguments(inputs.begin(), inputs.begin() + static_cast<ptrdiff_t>(count));
  Leaves tracked;
  for (const size_t i : boundary.active) {
    arguments[i] = tracked.emplace_back(start_tracking(node_of(arguments[i]), recording.trace()));
  }
  const Leaves values = replay(forward.closure(), arguments);
  // The forward function has run already. What it left is cut out of this one, as inputs.
  staging.disown_effects();
  for (size_t i = count; const Function::ValueId id : residuals_of(forward.function())) {
    inputs[i++] = values[id];
  }

  SumStates sums = continue_pull_back(recording.close(), tracked, std::move(boundary.of_operands),
                                      outputs_of(forward.closure(), values),
                                      std::move(boundary.of_results), sweep);
  Leaves outputs;
  for_each_array(sums, [&](Array& array) { outputs.push_back(std::exchange(array, Array())); });
  return {callee_of(staging, inputs, outputs), std::move(sums)};
}

}  // namespace

bool must_inline(std::span<const Array> arguments) {
  const auto absorbs_calls = [](const std::shared_ptr<Trace>& trace) {
    return trace->open() &&
           (trace->kind() == Trace::Kind::kStaging || trace->kind() == Trace::Kind::kVariables);
  };
  return InliningScope::any_open() || ScopedTrace::any_open(Trace::Kind::kStaging) ||
         std::ranges::any_of(arguments, [&](const Array& argument) {
           return std::ranges::any_of(node_of(argument)->traces, absorbs_calls);
         });
}

std::vector<Array> call(const Callee::Ref& callee, std::span<const Array> arguments) {
  const auto [traces, repeats_an_array] = Differentiation(arguments);
  if (must_inline(arguments) || traces.size() > 1 || repeats_an_array)
    return inlined(*callee, arguments);
  const Call primitive = {traces.empty() ? callee : with_residuals(*callee), callee->has_effect()};
  Leaves results = prim::arrays_of(apply_call(primitive, prim::nodes_of(in_c_order(arguments))));
  results.resize(callee->function().outputs.size());
  return results;
}

void pull_back_call(const Call& call, std::span<const Array> operands,
                    std::span<CotangentSum* const> targets, std::span<const Array> results,
                    std::span<CotangentSum* const> sums, Sweep sweep) {
  const Callee& forward = *call.callee;
  Boundary boundary = {operands, results.last(residuals_of(forward.function()).size()), {}, {}, {}};
  std::string key = {'b', static_cast<char>(sweep)};
  for (size_t i = 0; i < targets.size(); ++i) {
    key += form_of(targets[i]);
    if (targets[i] == nullptr) continue;
    boundary.active.push_back(i);
    boundary.of_operands.push_back(targets[i]->state());
  }
  for (const CotangentSum* sum : sums) {
    key += form_of(sum);
    boundary.of_results.push_back(sum != nullptr ? sum->state() : CotangentSum::State());
  }
  const auto backward = derived<BackwardFunction>(forward, key, [&] {
    return std::make_shared<const BackwardFunction>(trace_backward(forward, boundary, sweep));
  });

  // Whatever differentiates the backward function, as forward mode does, must see its operations.
  const Leaves arguments = boundary.flattened();
  const Leaves arrived = Differentiation(arguments).traces.empty()
                             ? detail::call(backward->callee, arguments)
                             : inlined(*backward->callee, arguments);
  SumStates states = backward->form_of_results;
  std::span<const Array> remaining = arrived;
  take_arrays(states, remaining);
  for (size_t i = 0; i < states.size(); ++i)
    targets[boundary.active[i]]->restore(std::move(states[i]));
}

std::vector<Array> batch_call(const Call& call, std::span<const Array> operands,
                              const std::vector<bool>& batched, int64_t size) {
  std::string key = "vmap " + std::to_string(size) + ' ';
  for (const bool is_batched : batched) key += is_batched ? '1' : '0';
  const Callee::Ref for_all = derived<Callee>(*call.callee, key, [&] {
    ScopedTrace staging(Trace::Kind::kStaging);
    const Leaves inputs = placeholders_like(operands, staging);
    Leaves batches;
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (batched[i]) batches.push_back(inputs[i]);
    }
    const auto for_one = [&](std::span<const Array> example) {
      Leaves arguments = inputs;
      for (size_t i = 0, next = 0; i < arguments.size(); ++i) {
        if (batched[i]) arguments[i] = example[next++];
      }
      return inlined(*call.callee, arguments);
    };
    return callee_of(staging, inputs, map_over_first_axis(for_one, batches, size));
  });
  return detail::call(for_all, operands);
}

}  // namespace weft::detail
