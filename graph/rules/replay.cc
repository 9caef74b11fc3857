#include "weft/graph/rules/replay.h"

#include <utility>

#include "weft/array/runtime/apply.h"

namespace weft::detail {
namespace {

Results apply_equation(const Function& function, const Function::Equation& equation,
                       Operands operands) {
  const Primitive& primitive = equation.primitive;
  const auto results = std::span(function.values).subspan(equation.first_result, equation.results);
  if (const auto* call = std::get_if<HostCall>(&primitive)) {
    std::vector<Shape> shapes;
    for (const Function::Value& result : results) shapes.push_back(result.shape());
    return apply_host_call(*call, operands, results.empty() ? bool_ : results[0].dtype, shapes);
  }
  if (const auto* rule = std::get_if<CustomRule>(&primitive)) {
    return apply_custom_rule(*rule, operands, equation.results);
  }
  const Function::Value& result = results[0];
  if (const View* view = std::get_if<View>(&primitive)) {
    return {apply_view(*view, operands[0], result.shape())};
  }
  if (is<Iota>(primitive)) return {apply_iota(result.size, *result.backend)};
  if (is<Transfer>(primitive)) return {apply_transfer(operands[0], *result.backend)};
  return {apply(primitive, operands, result.dtype, result.shape())};
}

}  // namespace

std::vector<Array> replay(const Closure& closure, std::span<const Array> arguments) {
  const Function& function = closure.function;
  std::vector<Array> values(function.values.size());
  for (size_t i = 0; const Function::ValueId input : function.inputs) {
    values[input] =
        i < arguments.size() ? arguments[i] : Array(closure.captures[i - arguments.size()]);
    ++i;
  }
  for (const Function::Equation& equation : function.equations) {
    const OriginScope scope(equation.origin);
    SmallVector<Node*, kMaxArity> operands;
    for (const Function::ValueId operand : equation.operands)
      operands.push_back(node_of(values[operand]));
    Function::ValueId id = equation.first_result;
    for (NodeRef& result : apply_equation(function, equation, operands)) {
      values[id++] = Array(std::move(result));
    }
  }
  return values;
}

std::vector<Array> outputs_of(const Closure& closure, std::span<const Array> values) {
  std::vector<Array> outputs;
  for (const Function::ValueId output : closure.function.outputs) outputs.push_back(values[output]);
  return outputs;
}

}  // namespace weft::detail
