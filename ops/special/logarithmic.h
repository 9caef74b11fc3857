#pragma once

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// The terms of log-likelihoods.
namespace weft::special {

// The logistic sigmoid, `1 / (1 + exp(-x))`.
Array expit(const ArrayLike& x, const UfuncOptions& options);

// The inverse of `expit`, `log(p / (1 - p))`.
Array logit(const ArrayLike& p, const UfuncOptions& options);

// `x * log(y)`, but 0 where `x` is 0 and `y` is not NaN.
Array xlogy(const ArrayLike& x, const ArrayLike& y, const UfuncOptions& options);

// `x * log1p(y)`, but 0 where `x` is 0 and `y` is not NaN.
Array xlog1py(const ArrayLike& x, const ArrayLike& y, const UfuncOptions& options);

}  // namespace weft::special

// The overloads that leave out arguments.
#include "weft/ops/special/generated/logarithmic.inc"  // IWYU pragma: export
