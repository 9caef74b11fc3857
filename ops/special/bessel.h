#pragma once

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// Modified Bessel functions of the first kind, scaled so that they never overflow.
namespace weft::special {

// That of order 0, times `exp(-abs(x))`.
Array i0e(const ArrayLike& x, const UfuncOptions& options);

// That of order 1, times `exp(-abs(x))`.
Array i1e(const ArrayLike& x, const UfuncOptions& options);

}  // namespace weft::special

// The overloads that leave out arguments.
#include "weft/ops/special/generated/bessel.inc"  // IWYU pragma: export
