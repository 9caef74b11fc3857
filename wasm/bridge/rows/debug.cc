// Seeing what runs: plans, profiles and printing from inside a plan.

#include <memory>

#include "weft/graph/debug_print.h"
#include "weft/graph/explain.h"
#include "weft/graph/profile.h"
#include "weft/ops/registry/row.h"
#include "weft/wasm/bridge/exchange.h"
#include "weft/wasm/bridge/handle.h"
#include "weft/wasm/bridge/jit_arguments.h"

namespace weft::detail::registry {
namespace {

using OwnedProfile = std::unique_ptr<Profile>;

// `function` and `inputs` are those of "js.jit".
constexpr auto kExplain = [](const Callback& function, const Arrays& inputs) {
  JitArguments arguments = jit_arguments(inputs);
  return explain_body(arguments, [&](std::span<const Array> passed) {
    const Value returned = function({list_of(passed), /*is_traced=*/true});
    return JitResult{read<Arrays>(items_of(returned)[1]).arrays(), nullptr};
  });
};

constexpr auto kDebugPrint = [](std::string_view label, const ArrayLike& x, const Callback& write) {
  debug_print_to([write](const std::string& line) { write({line}); }, label, x);
};

const Rows kRows([] {
  add_row("js.explain", kExplain, {"function", "inputs"});
  add_row("js.debug_print", kDebugPrint, {"label", "x", "write"});
  add_row("js.Profile", [] { return hand_over(std::make_unique<Profile>()); });
  add_row("js.profile.stop", [](Handle<OwnedProfile> profile) { stop(*profile->value); },
          {"profile"});
  add_row("js.profile.tables",
          [](Handle<OwnedProfile> profile) { return tables_of(*profile->value); }, {"profile"});
  add_row("js.profile.trace",
          [](Handle<OwnedProfile> profile) { return trace_of(*profile->value); }, {"profile"});
});

}  // namespace
}  // namespace weft::detail::registry
