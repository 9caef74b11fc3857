#include "weft/graph/rules/linearity.h"

#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <utility>
#include <vector>

#include "weft/array/prim.h"
#include "weft/array/runtime/closure.h"
#include "weft/array/runtime/shadow.h"

namespace weft::detail {
namespace {

// How a value depends on the inputs.
enum class Dependence : uint8_t { kNone, kLinear, kNonlinear };
using Dependences = std::vector<Dependence>;
using enum Dependence;

// For a primitive that holds no function. At least one operand is linear, and none is worse.
bool is_linear_step(const Primitive& primitive, const Dependences& operands, DType operand,
                    DType result) {
  using enum ScalarOp;
  const Map* map = std::get_if<Map>(&primitive);
  if (result == bool_) return !map || (map->op != kLess && map->op != kLessEqual);
  if (!is_inexact(result)) return false;

  const auto is_linear_op = [&](ScalarOp op) {
    if (op == kMultiply || op == kMulZero) return operands[0] == kNone || operands[1] == kNone;
    if (op == kDivide) return operands[1] == kNone;
    if (op == kCast) return is_inexact(operand);
    return op == kCopy || op == kNegative || op == kAdd || op == kSubtract || op == kSelect ||
           op == kMinimum || op == kMaximum || op == kReal || op == kImag || op == kComplex;
  };
  return std::visit(
      Overloaded{[&](const Map& step) { return is_linear_op(step.op); },
                 [&](const Matmul&) { return is_linear_op(kMultiply); },
                 [](const Reduce& reduce) { return reduce.reduction == Reduction::kSum; },
                 [](const Scan& scan) { return scan.reduction == Reduction::kSum; },
                 [](const Sort&) { return false; }, [](const auto&) { return true; }},
      primitive);
}

// Raises the first `count` of `all` to those of `at_least`. Returns whether that changed any.
bool raise(Dependences& all, const Dependences& at_least, int count) {
  bool changed = false;
  for (int i = 0; i < count; ++i) {
    changed |= all[i] < at_least[i];
    all[i] = std::max(all[i], at_least[i]);
  }
  return changed;
}

Dependences of_outputs(const Function& function, const Dependences& arguments);

// The dtypes are those of the first operand and the first result.
Dependences of_results(const Primitive& primitive, Dependences operands, int count, DType operand,
                       DType result) {
  if (const Call* call = std::get_if<Call>(&primitive)) {
    return of_outputs(call->callee->function(), operands);
  }
  if (const Loop* loop = std::get_if<Loop>(&primitive)) {
    Dependences results;
    do {
      results = of_outputs(loop->body->function(), operands);
    } while (raise(operands, results, loop->carries));
    raise(results, operands, loop->carries);
    if (loop->is_while) raise(results, Dependences(count, operands[0]), count);
    return results;
  }
  if (const Cond* cond = std::get_if<Cond>(&primitive)) {
    Dependences results(count, operands[0]);
    for (const Callee::Ref& branch : cond->branches) {
      raise(results, of_outputs(branch->function(), {operands.begin() + 1, operands.end()}), count);
    }
    return results;
  }
  // How a custom rule's values were computed does not matter to its derivative.
  if (is<CustomRule>(primitive)) std::fill_n(operands.begin(), count, kNone);
  const Dependence most = std::ranges::max(operands);
  const bool worsens = most == kLinear && !is_linear_step(primitive, operands, operand, result);
  return Dependences(count, worsens ? kNonlinear : most);
}

Dependences of_outputs(const Function& function, const Dependences& arguments) {
  Dependences values(function.values.size(), kNone);
  for (int i = 0; i < std::ssize(arguments); ++i) values[function.inputs[i]] = arguments[i];
  const auto of = [&](const Function::ValueIds& ids) {
    Dependences chosen;
    for (const Function::ValueId id : ids) chosen.push_back(values[id]);
    return chosen;
  };
  for (const auto& [primitive, operands, first, count, origin] : function.equations) {
    if (count == 0 || operands.empty()) continue;
    std::ranges::copy(of_results(primitive, of(operands), count, function[operands[0]].dtype,
                                 function[first].dtype),
                      values.begin() + first);
  }
  return of(function.outputs);
}

}  // namespace

bool is_linear(const Tape& tape, std::span<const Array> inputs, std::span<const Array> outputs) {
  std::unordered_map<const Node*, Dependence> known;
  for (const Array& input : inputs) {
    if (is_inexact(input.dtype())) known.emplace(identity_of(node_of(input)), kLinear);
  }
  const auto of = [&](const Node* node) {
    const auto found = known.find(identity_of(node));
    return found != known.end() ? found->second : kNone;
  };
  for (const auto& [results, recipe, owns_effect] : tape) {
    if (results.empty()) continue;
    Dependences operands;
    for (const Node* operand : recipe->operands()) operands.push_back(of(operand));
    const Dependences found = of_results(recipe->primitive(), std::move(operands), results.size(),
                                         recipe->operands()[0]->dtype, results[0]->dtype);
    for (int i = 0; i < results.size(); ++i) known.emplace(identity_of(results[i].get()), found[i]);
  }
  return std::ranges::none_of(outputs,
                              [&](const Array& x) { return of(node_of(x)) == kNonlinear; });
}

}  // namespace weft::detail
