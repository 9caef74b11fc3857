#include "weft/graph/rules/linearity.h"

#include <algorithm>
#include <unordered_set>
#include <utility>
#include <vector>

#include "weft/array/prim.h"
#include "weft/array/runtime/closure.h"
#include "weft/array/runtime/shadow.h"

namespace weft::detail {
namespace {

bool is_linear_function(const Function& function, const std::vector<bool>& varying_arguments,
                        int carries);

// `varies` is about its operands, at least one of which does.
bool is_linear_step(const Primitive& primitive, const std::vector<bool>& varies, DType operand,
                    DType result) {
  using enum ScalarOp;
  if (const auto callees = callees_of(primitive); !callees.empty()) {
    std::vector<bool> arguments(varies.begin() + (is<Cond>(primitive) ? 1 : 0), varies.end());
    return std::ranges::all_of(callees, [&](const Callee::Ref& callee) {
      const Loop* loop = std::get_if<Loop>(&primitive);
      return is_linear_function(callee->function(), arguments, loop != nullptr ? loop->carries : 0);
    });
  }
  const Map* map = std::get_if<Map>(&primitive);
  if (result == bool_) return !map || (map->op != kLess && map->op != kLessEqual);
  if (!is_float(result)) return false;

  const auto is_linear_op = [&](ScalarOp op) {
    if (op == kMultiply || op == kMulZero) return !varies[0] || !varies[1];
    if (op == kDivide) return !varies[1];
    if (op == kCast) return is_float(operand);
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

// Its first `carries` outputs become its first arguments, again and again.
bool is_linear_function(const Function& function, const std::vector<bool>& varying_arguments,
                        int carries) {
  std::vector<bool> varying(function.values.size());
  for (size_t i = 0; i < varying_arguments.size(); ++i)
    varying[function.inputs[i]] = varying_arguments[i];
  for (bool changed = true; std::exchange(changed, false);) {
    for (const auto& [primitive, operands, first, count, origin] : function.equations) {
      std::vector<bool> varies;
      for (const Function::ValueId id : operands) varies.push_back(varying[id]);
      if (count == 0 || std::ranges::count(varies, true) == 0) continue;
      if (!is_linear_step(primitive, varies, function[operands[0]].dtype, function[first].dtype))
        return false;
      for (int id = first; id < first + count; ++id)
        varying[id] = count == 1 || is_float(function[id].dtype);
    }
    for (int i = 0; i < carries; ++i) {
      changed |= varying[function.outputs[i]] && !varying[function.inputs[i]];
      if (varying[function.outputs[i]]) varying[function.inputs[i]] = true;
    }
  }
  return true;
}

}  // namespace

bool is_linear(const Tape& tape, std::span<const Array> outputs) {
  std::unordered_set<const Node*> recorded(tape.size());
  for (const TapeEntry& entry : tape) {
    for (const NodeRef& result : entry.results) recorded.insert(identity_of(result.get()));
  }
  std::unordered_set<const Node*> needed;
  for (const Array& output : outputs) needed.insert(identity_of(node_of(output)));
  return std::all_of(tape.rbegin(), tape.rend(), [&](const TapeEntry& entry) {
    const auto is_needed = [&](const NodeRef& result) {
      return needed.contains(identity_of(result.get()));
    };
    if (std::ranges::none_of(entry.results, is_needed)) return true;
    const Primitive& primitive = entry.recipe->primitive();
    const Operands operands = entry.recipe->operands();
    // How a custom rule's values were computed does not matter to its derivative.
    const int ignored = is<CustomRule>(primitive) ? entry.results.size() : 0;
    std::vector<bool> varies;
    for (const Node* operand : operands) {
      varies.push_back(recorded.contains(identity_of(operand)));
      if (varies.back() && std::ssize(varies) > ignored) needed.insert(identity_of(operand));
    }
    return is_linear_step(primitive, varies, operands[0]->dtype, entry.results[0]->dtype);
  });
}

}  // namespace weft::detail
