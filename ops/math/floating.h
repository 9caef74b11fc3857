#pragma once

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// The parts of floats, and the gaps between them. Integers give floats.
namespace weft {

struct FrexpResult {
  Array mantissa;
  Array exponent;
};

// A mantissa whose magnitude is in [0.5, 1), and the int32 power of two that makes `x` of it.
// Zeros, infinities and NaN are their own mantissa, with the exponent 0.
FrexpResult frexp(const ArrayLike& x);

// `x1` times two to the integer power `x2`, rounded once.
Array ldexp(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

struct ModfResult {
  Array fractional;
  Array integral;
};

// The parts of `x` after and before the point, both with its sign.
ModfResult modf(const ArrayLike& x, const UfuncOptions& options);

// The float next to `x1` in the direction of `x2`. Its derivative is that of `x1`.
Array nextafter(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// The step from `x` to the next float further from zero. It is NaN for an infinity.
Array spacing(const ArrayLike& x, const UfuncOptions& options);

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/math/generated/floating.inc"  // IWYU pragma: export
