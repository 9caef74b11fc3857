#include "weft/array/core/primitive.h"

#include <fmt/format.h>

#include "weft/array/base/error.h"
#include "weft/array/base/op_scope.h"

namespace weft::detail {
namespace {

Layout windowed(const Layout& operand, const Window& window, const Shape& shape) {
  Layout result = operand;
  result.shape = shape;
  const int64_t stride = operand.strides[window.axis];
  // A step that is never taken may be large enough to overflow.
  result.strides[window.axis] = shape[window.axis] > 1 ? stride * window.step : 0;
  result.strides.push_back(shape.back() > 1 ? stride * window.dilation : 0);
  return result;
}

}  // namespace

void RangeCheck::fail(int64_t value) const {
  const OpScope::Suspension reader;
  const OpScope culprit(function);
  const std::string what =
      fmt::format(fmt::runtime(text), fmt::arg("value", value), fmt::arg("axis", axis),
                  fmt::arg("size", static_cast<uint64_t>(high) + 1));
  if (kind == Kind::kIndexError) throw IndexError(what);
  throw ValueError(what);
}

bool Map::operator==(const Map& other) const {
  const bool checks_alike = check && other.check ? *check == *other.check : check == other.check;
  return op == other.op && is_chain_rule == other.is_chain_rule && checks_alike;
}

Layout View::apply(const Layout& operand, const Shape& result) const {
  return std::visit(
      Overloaded{
          [&](const Reshape&) { return operand.reshaped(result).value(); },
          [&](const Broadcast&) { return operand.broadcast_to(result); },
          [&](const Transpose& transpose) { return operand.transposed(transpose.order); },
          [&](const Subarray& part) { return operand.sliced(part.start, part.step, result); },
          [&](const Window& window) { return windowed(operand, window, result); },
      },
      kind);
}

}  // namespace weft::detail
