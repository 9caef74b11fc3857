#pragma once

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// Elementwise functions that choose among their operands.
namespace weft {

struct NanToNumOptions {
  KeywordsOnly _ = KeywordsOnly();
  ArrayLike nan = 0.0;
  OptionalArray posinf = none;  // By default, the largest finite value of the dtype.
  OptionalArray neginf = none;  // By default, the lowest.
};

// The larger operand. NaN wins, unlike in `std::fmax`.
Array maximum(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// The smaller operand. NaN wins, unlike in `std::fmin`.
Array minimum(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// The larger operand, which is NaN only if both are.
Array fmax(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// The smaller operand, which is NaN only if both are.
Array fmin(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// The step function: 0 where `x1` is negative, `x2` where it is zero, and 1 where it is positive.
Array heaviside(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// Limits `a` to [a_min, a_max]. A bound that is `none` does not apply, `a_max` wins if the two
// cross, and NaN in any operand gives NaN.
template <class = void>
Array clip(const ArrayLike& a, const OptionalArray& a_min = none, const OptionalArray& a_max = none,
           const UfuncOptions& options = {});

// Replaces NaN and the infinities with finite numbers, and keeps the dtype.
Array nan_to_num(const ArrayLike& x, const NanToNumOptions& options = {});

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/math/generated/piecewise.inc"  // IWYU pragma: export
