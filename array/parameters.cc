#include "weft/array/parameters.h"

#include "weft/array/types/message.h"

namespace weft::detail {

Dims normalize_axes(const Axes& axes, int ndim) {
  Dims result;
  if (axes.is_none()) {
    for (int axis = 0; axis < ndim; ++axis) result.push_back(axis);
  }
  for (const int64_t given : axes.values()) {
    const int axis = normalize_axis(given, ndim);
    if (result.contains(axis)) throw ValueError(message("repeated axis in {}", axes.values()));
    result.push_back(axis);
  }
  return result;
}

}  // namespace weft::detail
