#pragma once

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// Elementwise arithmetic. Operands broadcast and promote. Integers wrap around, except that under
// Precision::single an int32 that overflows is a ValueError.
namespace weft {

struct DivMod {
  Array quotient;
  Array remainder;
};

// The sum, `x1 + x2`. On bool it is a logical or.
Array add(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// The difference, `x1 - x2`. Two bool operands are an error.
Array subtract(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// The product, `x1 * x2`. On bool it is a logical and.
Array multiply(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// The quotient, `x1 / x2`. Integers give floats.
Array divide(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// Another name for `divide`.
Array true_divide(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// The quotient rounded down, where C++ rounds toward zero. An integer divided by zero gives zero.
Array floor_divide(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// What `floor_divide` leaves over. It has the sign of `x2`, unlike `std::remainder`.
Array remainder(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// What a division that rounds toward zero leaves over. It has the sign of `x1`.
Array fmod(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// `floor_divide` and `remainder` together.
DivMod divmod(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// `x1` raised to `x2`. An integer to a negative integer power is an error.
Array power(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// `power` computed in float64, whatever the operands and the precision.
Array float_power(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// `-x`. Bool is an error.
Array negative(const ArrayLike& x, const UfuncOptions& options);

// `+x`. Bool is an error.
Array positive(const ArrayLike& x, const UfuncOptions& options);

// The magnitude. The lowest value of a signed integer dtype stays negative.
Array absolute(const ArrayLike& x, const UfuncOptions& options);

// Another name for `absolute`.
Array abs(const ArrayLike& x, const UfuncOptions& options);

// The magnitude as a float.
Array fabs(const ArrayLike& x, const UfuncOptions& options);

// -1, 0 or 1 as `x` is negative, zero or positive, and NaN for NaN.
Array sign(const ArrayLike& x, const UfuncOptions& options);

// The magnitude of `x1` with the sign bit of `x2`.
Array copysign(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// `1 / x`. Integers stay integers, so all but 1 and -1 give zero.
Array reciprocal(const ArrayLike& x, const UfuncOptions& options);

// `x * x`.
Array square(const ArrayLike& x, const UfuncOptions& options);

// The square root, which is NaN below zero.
Array sqrt(const ArrayLike& x, const UfuncOptions& options);

// The real cube root.
Array cbrt(const ArrayLike& x, const UfuncOptions& options);

// The greatest common divisor of two integers' magnitudes.
Array gcd(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// The least common multiple of two integers' magnitudes.
Array lcm(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// Another name for `remainder`.
Array mod(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// Another name for `power`.
Array pow(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/math/generated/arithmetic.inc"  // IWYU pragma: export
