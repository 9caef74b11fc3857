#pragma once

#include "weft/array/handle.h"
#include "weft/array/ir/primitive.h"

// Views, which move no element. Axes are counted from the front, and must be in range. A view that
// would change nothing returns its operand.
namespace weft::detail::prim {

// `shape` is complete and has the size of `x`. Copies if strides cannot express it.
Array reshape(const Array& x, const Shape& shape);

// Throws a ShapeError if `x` does not broadcast to `shape`.
Array broadcast(const Array& x, const Shape& shape);

// Axis `i` of the result is axis `order[i]` of `x`.
Array transpose(const Array& x, const Dims& order);

// `extents` elements of `region`, which must lie within `x`.
Array subarray(const Array& x, const Subarray& region, const Shape& extents);

// Overlapping windows of `size` elements along `window.axis`, which must hold at least one. That
// axis then counts the windows, and a new last axis runs through each.
Array window(const Array& x, const Window& window, int64_t size);

// Shorthands for the above.

Array ravel(const Array& x);
Array insert_axis(const Array& x, int axis);
// The axes must have extent one.
Array drop_axes(const Array& x, const Dims& axes);
Array move_axis(const Array& x, int from, int to);
Array swap_axes(const Array& x, int a, int b);
// Elements [start, stop) along `axis`, where 0 <= start <= stop <= the extent.
Array slice_axis(const Array& x, int axis, int64_t start, int64_t stop);
Array flip_axis(const Array& x, int axis);

// The region that covers all of an array of this rank.
Subarray whole_region(int ndim);

}  // namespace weft::detail::prim
