#include "weft/array/operators.h"

#include "weft/array/array_like.h"
#include "weft/array/core/error.h"
#include "weft/array/prim/call.h"
#include "weft/array/prim/map.h"

namespace weft {
namespace detail {
namespace {

// For an op that has the name of NumPy's function.
template <class... Operands>
Array call(ScalarOp op, const Operands&... operands) {
  const OpScope scope(info(op).name, operands...);
  return prim::map(op, operands...);
}

Array call_mirrored(const char* function, ScalarOp op, const ArrayLike& a, const ArrayLike& b) {
  const OpScope scope(function, a, b);
  return prim::map(op, b, a);
}

Array consume(ScalarOp op, ArrayLike& a, ArrayLike& b) {
  const OpScope scope(info(op).name, a, b);
  Array result = prim::arithmetic(op, a, b);
  // Parameters live to the end of the caller's statement, which may have a use for their memory.
  a = Array();
  b = Array();
  return result;
}

Array& assign(ScalarOp op, Array& target, const ArrayLike& other) {
  const OpScope scope(info(op).name, target, other);
  return target = prim::map_onto(op, target, other);
}

}  // namespace

using enum ScalarOp;

Array operator+(ArrayLike a, ArrayLike b) { return consume(kAdd, a, b); }
Array operator-(ArrayLike a, ArrayLike b) { return consume(kSubtract, a, b); }
Array operator*(ArrayLike a, ArrayLike b) { return consume(kMultiply, a, b); }
Array operator/(ArrayLike a, ArrayLike b) { return consume(kDivide, a, b); }
Array operator%(const ArrayLike& a, const ArrayLike& b) { return call(kRemainder, a, b); }
Array operator&(const ArrayLike& a, const ArrayLike& b) { return call(kBitwiseAnd, a, b); }
Array operator|(const ArrayLike& a, const ArrayLike& b) { return call(kBitwiseOr, a, b); }
Array operator^(const ArrayLike& a, const ArrayLike& b) { return call(kBitwiseXor, a, b); }
Array operator<<(const ArrayLike& a, const ArrayLike& b) { return call(kLeftShift, a, b); }
Array operator>>(const ArrayLike& a, const ArrayLike& b) { return call(kRightShift, a, b); }

Array operator==(const ArrayLike& a, const ArrayLike& b) { return call(kEqual, a, b); }
Array operator!=(const ArrayLike& a, const ArrayLike& b) { return call(kNotEqual, a, b); }
Array operator<(const ArrayLike& a, const ArrayLike& b) { return call(kLess, a, b); }
Array operator<=(const ArrayLike& a, const ArrayLike& b) { return call(kLessEqual, a, b); }
Array operator>(const ArrayLike& a, const ArrayLike& b) {
  return call_mirrored("greater", kLess, a, b);
}
Array operator>=(const ArrayLike& a, const ArrayLike& b) {
  return call_mirrored("greater_equal", kLessEqual, a, b);
}

Array operator+(const ArrayLike& a) {
  const OpScope scope("positive", a);
  const Array array = a.array();
  if (array.dtype() == bool_) throw DTypeError("not supported for bool operands");
  return array;
}
Array operator-(const ArrayLike& a) { return call(kNegative, a); }
Array operator~(const ArrayLike& a) { return call(kInvert, a); }
Array operator!(const Array& a) { return !ArrayLike(a); }
Array operator!(const ArrayLike& a) {
  const OpScope scope("logical_not", a);
  return prim::map(kEqual, a, false);
}

}  // namespace detail

using detail::assign;
using enum detail::ScalarOp;

Array& Array::operator+=(const ArrayLike& other) & { return assign(kAdd, *this, other); }
Array& Array::operator-=(const ArrayLike& other) & { return assign(kSubtract, *this, other); }
Array& Array::operator*=(const ArrayLike& other) & { return assign(kMultiply, *this, other); }
Array& Array::operator/=(const ArrayLike& other) & { return assign(kDivide, *this, other); }
Array& Array::operator%=(const ArrayLike& other) & { return assign(kRemainder, *this, other); }
Array& Array::operator&=(const ArrayLike& other) & { return assign(kBitwiseAnd, *this, other); }
Array& Array::operator|=(const ArrayLike& other) & { return assign(kBitwiseOr, *this, other); }
Array& Array::operator^=(const ArrayLike& other) & { return assign(kBitwiseXor, *this, other); }
Array& Array::operator<<=(const ArrayLike& other) & { return assign(kLeftShift, *this, other); }
Array& Array::operator>>=(const ArrayLike& other) & { return assign(kRightShift, *this, other); }

}  // namespace weft
