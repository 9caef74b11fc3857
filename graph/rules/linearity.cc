#include "weft/graph/rules/linearity.h"

#include <algorithm>
#include <unordered_set>

#include "weft/array/prim.h"

namespace weft::detail {
namespace {

using Nodes = std::unordered_set<const Node*>;

bool is_linear_step(const TapeEntry& entry, const Nodes& recorded) {
  using enum ScalarOp;
  const Primitive& primitive = entry.recipe->primitive();
  const Map* map = std::get_if<Map>(&primitive);
  const DType dtype = entry.results[0]->dtype;
  if (dtype == bool_) return !map || (map->op != kLess && map->op != kLessEqual);
  if (!is_float(dtype)) return false;

  const auto varies = [&](int i) { return recorded.contains(entry.recipe->operands()[i]); };
  const auto is_linear_op = [&](ScalarOp op) {
    if (op == kMultiply || op == kMulZero) return !varies(0) || !varies(1);
    if (op == kDivide) return !varies(1);
    if (op == kCast) return is_float(entry.recipe->operands()[0]->dtype);
    return op == kCopy || op == kNegative || op == kAdd || op == kSubtract || op == kSelect ||
           op == kMinimum || op == kMaximum;
  };
  return std::visit(
      Overloaded{[&](const Map& step) { return is_linear_op(step.op); },
                 [&](const Matmul&) { return is_linear_op(kMultiply); },
                 [](const Reduce& reduce) { return reduce.reduction == Reduction::kSum; },
                 [](const Scan& scan) { return scan.reduction == Reduction::kSum; },
                 [](const Sort&) { return false; }, [](const auto&) { return true; }},
      primitive);
}

}  // namespace

bool is_linear(const Tape& tape, std::span<const Array> outputs) {
  Nodes recorded(tape.size());
  for (const TapeEntry& entry : tape) {
    for (const NodeRef& result : entry.results) recorded.insert(result.get());
  }
  Nodes needed;
  for (const Array& output : outputs) needed.insert(node_of(output));
  return std::all_of(tape.rbegin(), tape.rend(), [&](const TapeEntry& entry) {
    const auto is_needed = [&](const NodeRef& result) { return needed.contains(result.get()); };
    if (std::ranges::none_of(entry.results, is_needed)) return true;
    // How a custom rule's values were computed does not matter to its derivative.
    const bool is_custom = std::holds_alternative<CustomRule>(entry.recipe->primitive());
    for (const Node* operand :
         entry.recipe->operands().subspan(is_custom ? entry.results.size() : 0)) {
      if (recorded.contains(operand)) needed.insert(operand);
    }
    return is_linear_step(entry, recorded);
  });
}

}  // namespace weft::detail
