#pragma once

#include "weft/gpu/ir/builder.h"

// NumPy's functions of integers, in the width of their registers.
namespace weft::detail::gpu::scalar {

// |x|, unsigned.
Value magnitude(Value x);

// Dividing by zero gives zeros, and the lowest value over -1 wraps.
struct Division {
  Value quotient;
  Value remainder;
};
Division divide_truncating(Value a, Value b);
Division divide_flooring(Value a, Value b);

Value gcd(Value a, Value b);
Value integer_power(Value base, Value exponent);

// A count that is negative or past the width shifts every bit out.
Value shift_left(Value x, Value count);
Value shift_right(Value x, Value count);

Value threefry(Value key, Value counter);

}  // namespace weft::detail::gpu::scalar
