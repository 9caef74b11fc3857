#pragma once

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// Integrals of the normal density, and their inverses, accurate far into the tails. `erf` itself is
// in `ops/math`.
namespace weft::special {

// `1 - erf(x)`.
Array erfc(const ArrayLike& x, const UfuncOptions& options);

// The inverse of `erf`, which is infinite at -1 and 1, and NaN beyond them.
Array erfinv(const ArrayLike& y, const UfuncOptions& options);

// The probability that a standard normal variable is below `x`.
Array ndtr(const ArrayLike& x, const UfuncOptions& options);

// The inverse of `ndtr`: the quantile of the standard normal distribution.
Array ndtri(const ArrayLike& p, const UfuncOptions& options);

// `log(ndtr(x))`, without underflow on the way.
Array log_ndtr(const ArrayLike& x, const UfuncOptions& options);

// The inverse of `log_ndtr`.
Array ndtri_exp(const ArrayLike& y, const UfuncOptions& options);

}  // namespace weft::special

// The overloads that leave out arguments.
#include "weft/ops/special/generated/gaussian.inc"  // IWYU pragma: export
