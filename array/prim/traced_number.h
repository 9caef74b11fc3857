#pragma once

#include "weft/array/array_like.h"

// A float that is passed through `jit` becomes a 0-d array, so that one plan serves every value. It
// keeps the digits of a double, and promotes as the number would.
namespace weft::detail::prim {

bool is_traced_number(const ArrayLike& x);

// Whether `x` is a C++ number, or stands for one.
inline bool is_number(const ArrayLike& x) {
  return x.if_scalar() != nullptr || is_traced_number(x);
}

// Whether `x` is a traced number, or a function of numbers among which is one.
bool has_more_digits(const ArrayLike& x);

void set_unrounded(const Array& result, const Array& unrounded);

// `function(operands...)`. A float32 function of numbers alone, such as `abs(r)`, may have been one
// of C++'s in the plain call. So it keeps its digits for when it meets a float64.
template <class Function, class... Operands>
Array keeping_digits(const Function& function, const Operands&... operands) {
  const bool has_digits = (has_more_digits(operands) || ...) &&
                          ((has_more_digits(operands) || operands.if_scalar() != nullptr) && ...);
  Array result = function(operands...);
  if (has_digits && result.dtype() == float32) [[unlikely]] {
    const auto widen = [](const ArrayLike& x) {
      return x.if_scalar() != nullptr ? x : ArrayLike(x.array(float64));
    };
    set_unrounded(result, function(widen(operands)...));
  }
  return result;
}

}  // namespace weft::detail::prim
