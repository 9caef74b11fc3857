#pragma once

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// Operations on the bits of integers and bools. Floats are an error.
namespace weft {

// `x1 & x2`.
Array bitwise_and(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// `x1 | x2`.
Array bitwise_or(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// `x1 ^ x2`.
Array bitwise_xor(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// `~x`. On bool it is a logical not.
Array invert(const ArrayLike& x, const UfuncOptions& options);

// `x1 << x2`. A count that is negative, or at least the width, gives zero.
Array left_shift(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// `x1 >> x2`, which keeps the sign. A count that is negative, or at least the width, gives 0 or -1.
Array right_shift(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/math/generated/bitwise.inc"  // IWYU pragma: export
