#pragma once

#include "weft/array/array_like.h"
#include "weft/array/prim/map.h"

// A float that is passed through `jit` becomes a 0-d array, so that one plan serves every value. It
// keeps the digits of a double, and promotes as the number would.
namespace weft::detail::prim {

bool is_traced_number(const ArrayLike& x);

// Whether `x` is a C++ number, or stands for one.
inline bool is_number(const ArrayLike& x) {
  return x.if_scalar() != nullptr || is_traced_number(x);
}

// Whether both are numbers and one is traced. An operator then does what that of C++ would.
inline bool are_traced_numbers(const ArrayLike& a, const ArrayLike& b) {
  return is_number(a) && is_number(b) && (is_traced_number(a) || is_traced_number(b));
}

// Whether `x` is a traced number, or a function of numbers among which is one.
bool has_more_digits(const ArrayLike& x);

void set_unrounded(const Array& result, const Array& unrounded);

// `function(operands...)`. Of numbers alone it is computed in float64, as one of C++'s would be,
// and then rounded. If a number is traced, the plain call may indeed have been to one of C++'s,
// such as `abs(r)`. So the result keeps its digits for when it meets a float64.
template <class Function, class... Operands>
Array keeping_digits(const Function& function, const Operands&... operands) {
  Array result = function(operands...);
  const bool has_digits = ((is_number(operands) || has_more_digits(operands)) && ...);
  if (!has_digits || result.dtype() != float32 || widest_float(result.device()) != float64) {
    return result;
  }
  const Array wide = function(ArrayLike(transfer(operands.array(float64), result.device()))...);
  if ((is_number(operands) && ...)) result = cast(wide, float32);
  if ((has_more_digits(operands) || ...)) set_unrounded(result, wide);
  return result;
}

}  // namespace weft::detail::prim
