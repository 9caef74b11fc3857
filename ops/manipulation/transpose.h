#pragma once

#include "weft/array/array.h"

// Views that put the axes in another order.
namespace weft {

// Axis `i` of the result is axis `axes[i]` of `a`. With no axes, their order is reversed.
Array transpose(const ArrayLike& a, const Axes& axes = none);

// `a` with two axes exchanged.
Array swapaxes(const ArrayLike& a, Int axis1, Int axis2);

// `a` with each `source` axis at its `destination`. The other axes keep their order.
Array moveaxis(const ArrayLike& a, const Ints& source, const Ints& destination);

// `a` with `axis` moved to just before the axis that is now at `start`.
Array rollaxis(const ArrayLike& a, Int axis, Int start = 0);

// Another name for `transpose`.
Array permute_dims(const ArrayLike& a, const Axes& axes = none);

// `x` with its last two axes exchanged.
Array matrix_transpose(const ArrayLike& x);

}  // namespace weft
