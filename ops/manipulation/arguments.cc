#include "weft/ops/manipulation/arguments.h"

#include "weft/array/prim.h"
#include "weft/ops/common/convert.h"

namespace weft::detail {

Along along(const ArrayLike& a, std::optional<Int> axis) {
  const Array given = a.array();
  const Array x = axis && given.ndim() > 0 ? given : prim::ravel(given);
  return {x, normalize_axis(axis.value_or(0), x.ndim())};
}

Array with_rank_at_least(const ArrayLike& a, int ndim) {
  Array x = a.array();
  if (x.ndim() < ndim) {
    throw ShapeError(message("needs {} or more dimensions, got shape {}", ndim, x.shape()));
  }
  return x;
}

Array as_int64(const ArrayLike& integers) {
  if (const Array* array = integers.if_array()) check_same_kind(array->dtype(), int64);
  return integers.array(int64);
}

Array positions_or_mask(const ArrayLike& given) {
  Array x = given.if_array() != nullptr ? given.array() : host_argument(given);
  if (x.dtype() == bool_ && (x.size() > 0 || given.if_array() != nullptr)) return x;
  if (!is_integer(x.dtype()) && (x.size() > 0 || given.if_array() != nullptr)) {
    throw IndexError(message("indices must be integers or bools, got {}", x.dtype()));
  }
  return prim::cast(x, int64);
}

std::vector<Array> line_indices(const Shape& shape, const Array& index, int axis) {
  if (!is_integer(index.dtype())) {
    throw IndexError(message("indices must be integers, got {}", index.dtype()));
  }
  if (index.ndim() != shape.size()) {
    throw ShapeError(message("indices of shape {} and an array of shape {} differ in rank",
                             index.shape(), shape));
  }
  for (int other = 0; other < shape.size(); ++other) {
    const int64_t extent = index.shape()[other];
    if (other != axis && shape[other] != 1 && extent != 1 && extent != shape[other]) {
      throw IndexError(message("indices of shape {} do not broadcast with shape {} along axis {}",
                               index.shape(), shape, other));
    }
  }
  return prim::indices_along(shape, prim::check_index(index, axis, shape[axis]), axis);
}

}  // namespace weft::detail
