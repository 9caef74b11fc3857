#include "weft/array/operators.h"

#include "weft/array/array_like.h"
#include "weft/array/core/error.h"
#include "weft/array/core/op_scope.h"
#include "weft/array/prim/map.h"

namespace weft {
namespace detail {
namespace {

template <class... Operands>
Array call(const char* function, ScalarOp op, const Operands&... operands) {
  const OpScope scope(function);
  return prim::map(op, operands...);
}

// For an op that has the name of NumPy's function.
template <class... Operands>
Array call(ScalarOp op, const Operands&... operands) {
  return call(info(op).name, op, operands...);
}

Array consume(ScalarOp op, ArrayLike& a, ArrayLike& b) {
  const OpScope scope(info(op).name);
  Array result = prim::arithmetic(op, a, b);
  // Parameters live to the end of the caller's statement, which may have a use for their memory.
  a = Array();
  b = Array();
  return result;
}

Array& assign(ScalarOp op, Array& target, const ArrayLike& other) {
  const OpScope scope(info(op).name);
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
Array operator>(const ArrayLike& a, const ArrayLike& b) { return call("greater", kLess, b, a); }
Array operator>=(const ArrayLike& a, const ArrayLike& b) {
  return call("greater_equal", kLessEqual, b, a);
}

Array operator+(const ArrayLike& a) {
  const OpScope scope("positive");
  const Array array = a.array();
  if (array.dtype() == bool_) throw DTypeError("not supported for bool operands");
  return array;
}
Array operator-(const ArrayLike& a) { return call(kNegative, a); }
Array operator~(const ArrayLike& a) { return call(kInvert, a); }
Array operator!(const Array& a) { return !ArrayLike(a); }
Array operator!(const ArrayLike& a) { return call("logical_not", kEqual, a, false); }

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
