#pragma once

#include "weft/array/array.h"

// Reversing, turning and shifting the order of elements.
namespace weft {

// `m` reversed along the given axes, or along all of them.
Array flip(const ArrayLike& m, const Axes& axis = none);

// `m` reversed along its second axis: left becomes right.
Array fliplr(const ArrayLike& m);

// `m` reversed along its first axis: up becomes down.
Array flipud(const ArrayLike& m);

// `m` turned by `k` right angles, from the first of two `axes` toward the second.
Array rot90(const ArrayLike& m, Int k = 1, const Ints& axes = {0, 1});

// Shifts elements along `axis`; those pushed off one end come back at the other.
// With no axis, shifts in flattened order and keeps the shape.
Array roll(const ArrayLike& a, const Ints& shift, const Axes& axis = none);

}  // namespace weft
