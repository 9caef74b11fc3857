// Loops and branches, on lists of arrays. src/loops.ts takes trees apart and puts them together.

#include "weft/graph/loops.h"

#include <string>

#include "weft/graph/cond.h"
#include "weft/ops/registry/row.h"
#include "weft/wasm/bridge/exchange.h"

namespace weft::detail::registry {
namespace {

using Leaves = std::span<const Array>;
using Names = std::vector<std::string>;

// What a function returned starts with the leaves of a tree, and their names.
FlatTree tree_in(const char* function, const Value& returned, const Arrays& beside) {
  const std::vector<Value>& parts = items_of(returned);
  return {placed(function, read<Arrays>(parts[0]), beside), read<Names>(parts[1])};
}

TreeFunction on_leaves(const char* function, const Callback& body, const Arrays& beside) {
  return [function, &body, &beside](Leaves leaves) {
    return tree_in(function, body.scoped({list_of(leaves)}), beside);
  };
}

constexpr auto kScan = [](const Callback& body, const Arrays& start, const Names& start_names,
                          const Arrays& xs, const Names& xs_names, bool reverse,
                          OptionalInt length) -> OneOf<kList> {
  const FlatTree first = {placed("scan", start, xs), start_names};
  const FlatTree inputs = {placed("scan", xs, start), xs_names};
  const Arrays& beside = first.leaves.empty() ? inputs.leaves : first.leaves;
  const auto step = [&](Leaves carry, Leaves slices) {
    const Value returned = body.scoped({list_of(carry), list_of(slices)});
    return ScanStep{tree_in("scan", returned, beside),
                    placed("scan", read<Arrays>(items_of(returned)[2]), beside)};
  };
  const auto [last, stacked] =
      scan_leaves(step, first, inputs, {.reverse = reverse, .length = length});
  return {Value::list({list_of(last.leaves), list_of(stacked)})};
};

constexpr auto kForiLoop = [](const Callback& body, const Arrays& start, const Names& names,
                              Int lower, Int upper) {
  const auto step = [&](const Array& i, Leaves carry) {
    return tree_in("fori_loop", body.scoped({i, list_of(carry)}), start);
  };
  return fori_loop_leaves(lower, upper, step, {placed("fori_loop", start), names});
};

constexpr auto kWhileLoop = [](const Callback& condition, const Callback& body, const Arrays& start,
                               const Names& names, OptionalInt max_steps) {
  const auto goes_on = [&](Leaves carry) {
    return read<Array>(condition.scoped({list_of(carry)}));
  };
  return while_loop_leaves(goes_on, on_leaves("while_loop", body, start),
                           {placed("while_loop", start), names}, {.max_steps = max_steps});
};

constexpr auto kCond = [](const Callback& if_true, const Callback& if_false,
                          const ArrayLike& predicate, const Arrays& operands) {
  const Arrays beside = operands.items().empty() ? Arrays{predicate} : operands;
  return cond_leaves(predicate, on_leaves("cond", if_true, beside),
                     on_leaves("cond", if_false, beside), operands.arrays());
};

constexpr auto kCheckpoint = [](const Callback& function, const Arrays& operands) {
  return checkpoint_leaves(on_leaves("checkpoint", function, operands), operands.arrays());
};

const Rows kRows([] {
  add_row("js.scan", kScan,
          {"body", "start", "start_names", "xs", "xs_names", {"reverse", false}, {"length", none}});
  add_row("js.fori_loop", kForiLoop, {"body", "start", "names", "lower", "upper"});
  add_row("js.while_loop", kWhileLoop,
          {"condition", "body", "start", "names", {"max_steps", none}});
  add_row("js.cond", kCond, {"if_true", "if_false", "predicate", "operands"});
  add_row("js.checkpoint", kCheckpoint, {"function", "operands"});
});

}  // namespace
}  // namespace weft::detail::registry
