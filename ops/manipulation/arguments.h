#pragma once

#include <optional>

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

}  // namespace weft::detail
