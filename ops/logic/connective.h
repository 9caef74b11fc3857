#pragma once

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// Elementwise logic, which broadcasts and gives bool. Whatever is not zero is true, NaN included.
namespace weft {

// Whether both are true.
Array logical_and(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// Whether either is true.
Array logical_or(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// Whether exactly one is true.
Array logical_xor(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// Whether `x` is false.
Array logical_not(const ArrayLike& x, const UfuncOptions& options);

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/logic/generated/connective.inc"  // IWYU pragma: export
