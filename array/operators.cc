#include "weft/array/operators.h"

#include "weft/array/array_like.h"
#include "weft/array/base/error.h"
#include "weft/array/ir/node.h"
#include "weft/array/prim/call_scope.h"
#include "weft/array/prim/map.h"
#include "weft/array/prim/traced_number.h"

namespace weft {
namespace detail {
namespace {

// For an op that has the name of NumPy's function.
template <class... Operands>
Array call(ScalarOp op, const Operands&... operands) {
  const CallScope scope(info(op).name, operands...);
  return prim::keeping_digits([op](const auto&... all) { return prim::map(op, all...); },
                              operands...);
}

using prim::are_traced_numbers;
using prim::is_traced_number;

Array comparison(ScalarOp op, const ArrayLike& a, const ArrayLike& b) {
  if (!are_traced_numbers(a, b)) return prim::map(op, a, b);
  const DType wide = (is_traced_number(a) ? a : b).if_array()->dtype();
  return is_traced_number(a) ? prim::map(op, a.array(wide), b) : prim::map(op, a, b.array(wide));
}

Array compare(ScalarOp op, const ArrayLike& a, const ArrayLike& b) {
  const CallScope scope(info(op).name, a, b);
  return comparison(op, a, b);
}

Array compare_mirrored(const char* function, ScalarOp op, const ArrayLike& a, const ArrayLike& b) {
  const CallScope scope(function, a, b);
  return comparison(op, b, a);
}

// Far quicker than assigning an empty array to the whole. `x` is not const, so neither is its
// array.
void let_go(ArrayLike& x) {
  if (const Array* array = x.if_array()) handle_of(const_cast<Array&>(*array)) = NodeRef();
}

Array consume(ScalarOp op, ArrayLike& a, ArrayLike& b) {
  const CallScope scope(info(op).name, a, b);
  Array result = prim::arithmetic(op, a, b);
  // Parameters live to the end of the caller's statement, which may have a use for their memory.
  let_go(a);
  let_go(b);
  return result;
}

Array combined(ScalarOp op, const Array& target, const ArrayLike& other) {
  const CallScope scope(info(op).name, target, other);
  return prim::map_onto(op, target, other);
}

Array& assign(ScalarOp op, Array& target, const ArrayLike& other) {
  return target = combined(op, target, other);
}

Array& assign_arithmetic(ScalarOp op, Array& target, const ArrayLike& other) {
  if (!node_of(target)->weak || !are_traced_numbers(target, other))
    return assign(op, target, other);
  ArrayLike left = target;
  ArrayLike right = other;
  return target = consume(op, left, right);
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

Array operator==(const ArrayLike& a, const ArrayLike& b) { return compare(kEqual, a, b); }
Array operator!=(const ArrayLike& a, const ArrayLike& b) { return compare(kNotEqual, a, b); }
Array operator<(const ArrayLike& a, const ArrayLike& b) { return compare(kLess, a, b); }
Array operator<=(const ArrayLike& a, const ArrayLike& b) { return compare(kLessEqual, a, b); }
Array operator>(const ArrayLike& a, const ArrayLike& b) {
  return compare_mirrored("greater", kLess, a, b);
}
Array operator>=(const ArrayLike& a, const ArrayLike& b) {
  return compare_mirrored("greater_equal", kLessEqual, a, b);
}

Array operator+(const ArrayLike& a) {
  if (is_traced_number(a)) return *a.if_array();
  const CallScope scope("positive", a);
  const Array array = a.array();
  if (array.dtype() == bool_) throw DTypeError("not supported for bool operands");
  return prim::detach(array);
}
Array operator-(const ArrayLike& a) { return is_traced_number(a) ? a * -1 : call(kNegative, a); }
Array operator~(const ArrayLike& a) { return call(kInvert, a); }
Array operator!(const Array& a) { return !ArrayLike(a); }
Array operator!(const ArrayLike& a) {
  const CallScope scope("logical_not", a);
  return comparison(kEqual, a, false);
}

}  // namespace detail

using detail::assign;
using detail::assign_arithmetic;
using enum detail::ScalarOp;

Array& Array::operator+=(const ArrayLike& other) & { return assign_arithmetic(kAdd, *this, other); }
Array& Array::operator-=(const ArrayLike& other) & {
  return assign_arithmetic(kSubtract, *this, other);
}
Array& Array::operator*=(const ArrayLike& other) & {
  return assign_arithmetic(kMultiply, *this, other);
}
Array& Array::operator/=(const ArrayLike& other) & {
  return assign_arithmetic(kDivide, *this, other);
}
Array& Array::operator%=(const ArrayLike& other) & { return assign(kRemainder, *this, other); }
Array& Array::operator&=(const ArrayLike& other) & { return assign(kBitwiseAnd, *this, other); }
Array& Array::operator|=(const ArrayLike& other) & { return assign(kBitwiseOr, *this, other); }
Array& Array::operator^=(const ArrayLike& other) & { return assign(kBitwiseXor, *this, other); }
Array& Array::operator<<=(const ArrayLike& other) & { return assign(kLeftShift, *this, other); }
Array& Array::operator>>=(const ArrayLike& other) & { return assign(kRightShift, *this, other); }

}  // namespace weft
