// The transforms, on lists of arrays. src/transforms.ts takes trees apart and puts them together.

#include <algorithm>
#include <set>
#include <string>

#include "weft/array/prim.h"
#include "weft/graph/derivation.h"
#include "weft/graph/jit.h"
#include "weft/graph/vmap.h"
#include "weft/ops/registry/row.h"
#include "weft/wasm/bridge/exchange.h"
#include "weft/wasm/bridge/handle.h"
#include "weft/wasm/bridge/jit_arguments.h"

namespace weft::detail::registry {
namespace {

using Leaves = std::vector<Array>;

// The plans for one form of the arguments, which differ in their context.
struct Plans {
  // Temporaries outlive a call here, so an array that a trace makes and writes may be one, or may
  // be a counter that the function keeps. A second trace tells, since it would find the counter.
  void note_traced(const std::string& key) {
    const bool is_first = traced.insert(key).second;
    CaptureScope::note_temporaries(is_first ? VariableUse::kRead : VariableUse::kWrite);
  }

  std::shared_ptr<PlanCache> cache = make_plan_cache();
  std::set<std::string> traced;
};

// Numbers go to the device of the arrays.
Leaves track_together(Derivation& derivation, const char* transform, const Arrays& inputs) {
  const CallScope scope(transform, inputs);
  Leaves tracked;
  for (const ArrayLike& input : inputs.items()) tracked.push_back(derivation.track_leaf(input));
  return tracked;
}

constexpr auto kDerive = [](std::string_view transform, const Callback& function,
                            const Arrays& inputs) {
  Derivation derivation(lasting(transform));
  const Leaves tracked = track_together(derivation, lasting(transform), inputs);
  return hand_over(derivation.finish(function.on_arrays(tracked)));
};

// A number keeps all its digits until it meets the dtype of its array.
Leaves changes_of(const Arrays& given) {
  Leaves changes;
  for (const ArrayLike& item : given.items()) {
    const Scalar* number = item.if_scalar();
    changes.push_back(number != nullptr ? prim::constant(*number, float64, Device::cpu())
                                        : item.array());
  }
  return changes;
}

constexpr auto kJvp = [](const Callback& function, const Arrays& inputs, const Arrays& tangents) {
  Derivation derivation("jvp", changes_of(tangents));
  const Leaves tracked = track_together(derivation, "jvp", inputs);
  return derivation.push_through([&] { return function.on_arrays(tracked); });
};

constexpr auto kJacobians = [](Handle<Derivative> derivative) -> OneOf<kList> {
  std::vector<Value> rows;
  for (const Leaves& row : derivative->value.jacobians()) rows.push_back(list_of(row));
  return {Value::list(std::move(rows))};
};

// `function` gives, and this returns, the form of the result as a string and then its leaves. It
// is told whether it is traced for a plan, which can be abandoned, or is simply called.
constexpr auto kJit = [](Handle<Plans> plans, const Callback& function,
                         const Arrays& inputs) -> OneOf<kList> {
  JitArguments arguments = jit_arguments(inputs);
  const auto body = [&](std::span<const Array> passed) {
    const bool is_traced = passed.data() != arguments.inputs().data();
    const Value returned = function({list_of(passed), is_traced});
    plans->value.note_traced(arguments.key());
    return JitResult{read<Arrays>(items_of(returned)[1]).arrays(),
                     std::make_shared<const Value>(items_of(returned)[0])};
  };
  const JitResult result = call_planned(*plans->value.cache, arguments, body);
  return {Value::list({*static_cast<const Value*>(result.form.get()), list_of(result.leaves)})};
};

using AxisList = std::vector<OptionalInt>;

constexpr auto kVmap = [](const Callback& function, const std::vector<Arrays>& arguments,
                          const AxisList& in_axes, Int out_axes) {
  const VmapOptions options = {.in_axes = in_axes, .out_axes = out_axes};
  VmapCall call(options, arguments.size());
  for (const Arrays& argument : arguments) call.add(argument.arrays());
  return call.run([&](std::span<const Array> leaves) { return function.on_arrays(leaves); });
};

const Rows kRows([] {
  add_row("js.derive", kDerive, {"transform", "function", "inputs"});
  add_row("js.gradient", [](Handle<Derivative> of) { return std::move(of->value).gradient(); },
          {"derivative"});
  add_row(
      "js.pull",
      [](Handle<Derivative> of, const Arrays& given) { return of->value.pull(changes_of(given)); },
      {"derivative", "cotangents"});
  add_row("js.jvp", kJvp, {"function", "inputs", "tangents"});
  add_row("js.jacobians", kJacobians, {"derivative"});
  add_row("js.plans", [] { return hand_over(Plans()); });
  add_row("js.jit", kJit, {"plans", "function", "inputs"});
  add_row("js.vmap", kVmap, {"function", "arguments", "in_axes", "out_axes"});
});

}  // namespace
}  // namespace weft::detail::registry
