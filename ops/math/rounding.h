#pragma once

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// Rounding to whole numbers and to decimal places.
namespace weft {

// Rounds down. Integers stay integers.
Array floor(const ArrayLike& x, const UfuncOptions& options);

// Rounds up. Integers stay integers.
Array ceil(const ArrayLike& x, const UfuncOptions& options);

// Rounds toward zero. Integers stay integers.
Array trunc(const ArrayLike& x, const UfuncOptions& options);

// Rounds to the nearest whole number, and ties to the even one. Integers give floats.
Array rint(const ArrayLike& x, const UfuncOptions& options);

// Another name for `trunc`.
Array fix(const ArrayLike& x);

// Rounds to `decimals` places, and ties to the even digit: -1 rounds to tens. Integers stay
// integers.
Array around(const ArrayLike& a, Int decimals = 0);

// Another name for `around`.
Array round(const ArrayLike& a, Int decimals = 0);

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/math/generated/rounding.inc"  // IWYU pragma: export
