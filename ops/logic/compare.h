#pragma once

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// Elementwise comparisons, which broadcast and give bool. Integers compare exactly whatever their
// dtypes, and NaN is unequal to everything.
namespace weft {

// `x1 == x2`.
Array equal(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// `x1 != x2`.
Array not_equal(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// `x1 < x2`.
Array less(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// `x1 <= x2`.
Array less_equal(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// `x1 > x2`.
Array greater(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// `x1 >= x2`.
Array greater_equal(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/logic/generated/compare.inc"  // IWYU pragma: export
