#include "weft/array/runtime/updates.h"

#include <algorithm>
#include <optional>

#include "weft/array/runtime/closure.h"

namespace weft::detail {
namespace {

using ValueId = Function::ValueId;

// The value that `id` is a write of, or all of, if any.
std::optional<ValueId> base_of(const Function& function, ValueId id) {
  if (function[id].is_input()) return std::nullopt;
  const auto& [primitive, operands, first, count, origin] = function.source_of(id);
  if (is<UpdateSlice, Scatter>(primitive)) return operands[0];
  if (is<View>(primitive) && function[operands[0]].layout == function[id].layout)
    return operands[0];
  for (const auto [result, operand] : updates_of(primitive)) {
    if (first + result == id) return operands[operand];
  }
  return std::nullopt;
}

// The first value of which an output is a version.
struct Root {
  Root(const Function& function, int output) : id(function.outputs[output]) {
    while (const std::optional<ValueId> base = base_of(function, id)) id = *base;
    has_write = function[id].storage != function[function.outputs[output]].storage;
  }

  ValueId id;
  bool has_write;
};

}  // namespace

Updates find_updates(const Loop& loop) {
  const Function& body = loop.body->function();
  Updates updates;
  for (int i = 0; i < loop.carries; ++i) {
    if (const Root root(body, i); root.id == body.inputs[i] && root.has_write)
      updates.push_back({i, i});
  }
  return updates;
}

Updates find_updates(const Cond& cond) {
  Updates updates;
  for (int result = 0; !cond.both && result < cond.branches[0]->function().outputs.size();
       ++result) {
    SmallVector<int, 2> arguments;
    bool has_write = false;
    for (const Callee::Ref& branch : cond.branches) {
      const Function& function = branch->function();
      const Root root(function, result);
      const auto argument = std::ranges::find(function.inputs, root.id) - function.inputs.begin();
      if (argument < branch->arguments()) arguments.push_back(static_cast<int>(argument));
      has_write |= root.has_write;
    }
    if (!has_write || arguments.size() < cond.branches.size() || arguments[0] != arguments.back()) {
      continue;
    }
    const int operand = 1 + arguments[0];
    if (std::ranges::count(updates, operand, &Update::operand) == 0)
      updates.push_back({result, operand});
  }
  return updates;
}

}  // namespace weft::detail
