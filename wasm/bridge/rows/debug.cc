// Seeing what runs: plans, profiles and printing from inside a plan.

#include <memory>

#include "weft/array/base/op_scope.h"
#include "weft/array/ir/node.h"
#include "weft/array/schedule/backend.h"
#include "weft/graph/debug_print.h"
#include "weft/graph/explain.h"
#include "weft/graph/profile.h"
#include "weft/ops/registry/row.h"
#include "weft/wasm/bridge/exchange.h"
#include "weft/wasm/bridge/handle.h"

namespace weft::detail::registry {
namespace {

using OwnedProfile = std::unique_ptr<Profile>;

// `function` and `inputs` are those of "js.jit".
constexpr auto kExplain = [](const Callback& function, const Arrays& inputs) {
  JitArguments arguments(nullptr);
  for (const ArrayLike& input : inputs.items()) {
    const Scalar* number = input.if_scalar();
    number != nullptr ? arguments.add(number->as<double>()) : arguments.add(*input.if_array());
  }
  return explain_body(arguments, [&](std::span<const Array> passed) {
    const Value returned = function({list_of(passed), /*is_traced=*/true});
    return JitResult{read<Arrays>(items_of(returned)[1]).arrays(), nullptr};
  });
};

constexpr auto kDebugPrint = [](std::string_view label, const ArrayLike& x, const Callback& write) {
  const OpScope scope("debug_print");
  const Array values = x.array();
  // Under `jit`, the device itself would refuse only when the plan runs, far from this call.
  if (!node_of(values)->backend.traits().can_wait) {
    throw DeviceError(
        "WebGPU cannot wait for an array's values; return the array, and use "
        "`await np.summary_async(x)`");
  }
  debug_print_to([write](const std::string& line) { write({line}); }, label, values);
};

const Rows kRows = {
    row<"function, inputs", Callback, Arrays>("js.explain", kExplain),
    row<"label, x, write", std::string_view, ArrayLike, Callback>("js.debug_print", kDebugPrint),
    row<"">("js.Profile", [] { return hand_over(std::make_unique<Profile>()); }),
    row<"profile", Handle<OwnedProfile>>(
        "js.profile.stop", [](Handle<OwnedProfile> profile) { stop(*profile->value); }),
    row<"profile", Handle<OwnedProfile>>(
        "js.profile.tables",
        [](Handle<OwnedProfile> profile) { return tables_of(*profile->value); }),
    row<"profile", Handle<OwnedProfile>>(
        "js.profile.trace", [](Handle<OwnedProfile> profile) { return trace_of(*profile->value); }),
};

}  // namespace
}  // namespace weft::detail::registry
