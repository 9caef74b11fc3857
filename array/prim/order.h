#pragma once

#include <span>

#include "weft/array/array_like.h"

// Primitives that compare elements. The order is NumPy's: NaN comes last, and the two zeros are
// equal. Axes are counted from the front, and must be in range.
namespace weft::detail::prim {

// Ascending along `axis`. Of the zeros, the negative ones come first.
Array sort(const Array& x, int axis);

// The int64 positions that sort `x` along `axis`, equal elements in their original order.
Array argsort(const Array& x, int axis);

// As those two, in linear time, but only the ascending `places` need be right. The other elements
// are on the right side of each, in an order that depends on the device.
Array partition(const Array& x, int axis, const Dims& places);
Array argpartition(const Array& x, int axis, const Dims& places);

// `argsort` by the last of one or more keys of one shape, then by the one before, and so on.
Array lexsort(std::span<const Array> keys, int axis);

// For each of `values`, how many elements of the ascending vector `sorted` are less than it, or,
// with `right`, not greater. The two are promoted, and the result is int64.
Array search_sorted(const ArrayLike& sorted, const ArrayLike& values, bool right);

}  // namespace weft::detail::prim
