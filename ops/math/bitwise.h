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

// How many bits of the magnitude are set, as uint8.
Array bitwise_count(const ArrayLike& x);

// Another name for `invert`.
Array bitwise_invert(const ArrayLike& x, const UfuncOptions& options);

// Another name for `invert`.
Array bitwise_not(const ArrayLike& x, const UfuncOptions& options);

// Another name for `left_shift`.
Array bitwise_left_shift(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// Another name for `right_shift`.
Array bitwise_right_shift(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/math/generated/bitwise.inc"  // IWYU pragma: export
