#pragma once

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// What kind of number each element is, as bool. Integers are all finite.
namespace weft {

// Whether each element is neither infinite nor NaN.
Array isfinite(const ArrayLike& x, const UfuncOptions& options);

// Whether each element is an infinity of either sign.
Array isinf(const ArrayLike& x, const UfuncOptions& options);

// Whether each element is NaN.
Array isnan(const ArrayLike& x, const UfuncOptions& options);

// Whether the sign of each element is minus, as that of -0.0 is.
Array signbit(const ArrayLike& x, const UfuncOptions& options);

// Whether each element is positive infinity.
Array isposinf(const ArrayLike& x);

// Whether each element is negative infinity.
Array isneginf(const ArrayLike& x);

// Whether `element` is a C++ number. No array is one, not even a 0-d array.
bool isscalar(const ArrayLike& element);

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/logic/generated/classify.inc"  // IWYU pragma: export
