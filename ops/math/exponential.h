#pragma once

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// Exponentials, logarithms and the error function. Integers give floats.
namespace weft {

// e raised to `x`.
Array exp(const ArrayLike& x, const UfuncOptions& options);

// 2 raised to `x`.
Array exp2(const ArrayLike& x, const UfuncOptions& options);

// `exp(x) - 1`, accurate near zero.
Array expm1(const ArrayLike& x, const UfuncOptions& options);

// The natural logarithm, which is -inf at zero and NaN below it.
Array log(const ArrayLike& x, const UfuncOptions& options);

// The logarithm to base 2.
Array log2(const ArrayLike& x, const UfuncOptions& options);

// The logarithm to base 10.
Array log10(const ArrayLike& x, const UfuncOptions& options);

// `log(1 + x)`, accurate near zero.
Array log1p(const ArrayLike& x, const UfuncOptions& options);

// `log(exp(x1) + exp(x2))`, without overflow or underflow on the way.
Array logaddexp(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// `log2(exp2(x1) + exp2(x2))`, without overflow or underflow on the way.
Array logaddexp2(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// The error function, as in `scipy.special.erf`.
Array erf(const ArrayLike& x, const UfuncOptions& options);

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/math/generated/exponential.inc"  // IWYU pragma: export
