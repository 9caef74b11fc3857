#pragma once

#include <span>
#include <vector>

#include "weft/array/handle.h"
#include "weft/array/ir/primitive.h"

// Primitives that move elements. Axes are counted from the front, and must be in range.
//
// The two that write replace `base` with the result. They work in place if nothing else can see
// it, and leave it as it was if they throw.
namespace weft::detail::prim {

// Joins one or more arrays, promoting them. A ShapeError says where they do not fit together.
Array concatenate(std::span<const Array> arrays, int axis);

// Overwrites `region` with `update`, which has the region's extents and the dtype of `base`.
void update_slice(Array& base, const Subarray& region, const Array& update);

// Indexes the axes of `source` from `axis` on, one for each of `indices`. These are integers that
// broadcast together, and that shape takes the place of the axes. Along an extent n they must lie
// in [-n, n): pass what comes from a user through `check_index`.
Array gather(const Array& source, std::span<const Array> indices, int axis);

// The positions along one axis of `shape`, which broadcast against it.
Array coordinates(const Shape& shape, int axis, Device device);

// The indices, from axis 0 on, that pick `positions` from each line along `axis`; and those picks.
std::vector<Array> indices_along(const Shape& shape, const Array& positions, int axis);
Array take_along(const Array& source, const Array& positions, int axis);

// Combines `updates` into the elements that `gather` would read, duplicates in index order.
// `updates` is cast to the dtype of `base`, and broadcast.
void scatter(Array& base, std::span<const Array> indices, int axis, const Array& updates,
             Combine combine);

// The elements of `values`, in C order, where a bool `mask` of the same shape is true. This reads
// the mask, since the result's shape depends on it.
Array compress(const Array& values, const Array& mask);

// For each axis of a bool `mask`, the coordinates of its true elements.
std::vector<Array> nonzero(const Array& mask);

}  // namespace weft::detail::prim
