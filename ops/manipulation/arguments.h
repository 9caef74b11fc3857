#pragma once

#include <optional>
#include <vector>

#include "weft/array/array.h"

// How this package reads the arguments that several of its functions share.
namespace weft::detail {

// An array, and the axis of it that a function works along.
struct Along {
  Array array;
  int axis;
};

// With no axis, `a` is flattened. A scalar counts as a vector, as it does in NumPy.
Along along(const ArrayLike& a, std::optional<Int> axis);

// `a`, or a ShapeError if it has fewer axes.
Array with_rank_at_least(const ArrayLike& a, int ndim);

// Indices or counts as int64. An array of floats is a DTypeError; an empty list is not.
Array as_int64(const ArrayLike& integers);

// The same, but numbers and braces stay on the CPU, where they can decide a shape. Bools stay
// bools.
Array positions_or_mask(const ArrayLike& given);

// The checked indices, from axis 0 on, that pick `index` from each line of `shape` along `axis`.
std::vector<Array> line_indices(const Shape& shape, const Array& index, int axis);

}  // namespace weft::detail
