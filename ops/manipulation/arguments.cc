#include "weft/ops/manipulation/arguments.h"

#include "weft/array/prim.h"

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

}  // namespace weft::detail
