#pragma once

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// Reductions to bool, over all axes by default. Whatever is not zero is true, NaN included.
namespace weft {

// Whether every element is true. Of no elements, that holds.
template <class = void>
Array all(const ArrayLike& a, const Axes& axis = none, const KeepDimsOptions& options = {});

// Whether some element is true.
template <class = void>
Array any(const ArrayLike& a, const Axes& axis = none, const KeepDimsOptions& options = {});

// NumPy 1's other name for `any`.
template <class = void>
Array sometrue(const ArrayLike& a, const Axes& axis = none, const KeepDimsOptions& options = {});

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/logic/generated/truth.inc"  // IWYU pragma: export
