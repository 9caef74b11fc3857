#include "weft/array/prim/order.h"

#include "weft/array/prim/common_type.h"
#include "weft/array/prim/complex.h"
#include "weft/array/prim/exact.h"
#include "weft/array/prim/map.h"
#include "weft/array/prim/move.h"
#include "weft/array/prim/view.h"
#include "weft/array/runtime/apply.h"

namespace weft::detail::prim {
namespace {

// Sort kernels take no bytes and no half floats.
Array sort_along(const Array& x, int axis, Sort primitive) {
  const int last = x.ndim() - 1;
  const Array rows =
      move_axis(x.dtype().itemsize() == 1 ? cast(x, int16) : widen_half(x), axis, last);
  Node* const operands[] = {node_of(rows)};
  const DType dtype = primitive.positions ? int64 : rows.dtype();
  return move_axis(Array(apply(primitive, operands, dtype, rows.shape())), last, axis);
}

}  // namespace

Array sort(const Array& x, int axis) {
  if (is_complex(x.dtype())) return take_along(x, argsort(x, axis), axis);
  return cast(sort_along(x, axis, {.positions = false}), x.dtype());
}

Array argsort(const Array& x, int axis) {
  if (is_complex(x.dtype())) return complex_argsort(x, axis);
  return sort_along(x, axis, {.positions = true});
}

Array search_sorted(const ArrayLike& sorted, const ArrayLike& values, bool right) {
  const auto [x, y] = comparable(sorted, values);
  const CommonType type(Arrays{x, y});
  const Array haystack = in_c_order(widen_half(type.operand(x)));
  const Array needles = widen_half(type.operand(y));
  Node* const operands[] = {node_of(haystack), node_of(needles)};
  return Array(apply(SearchSorted{right}, operands, int64, needles.shape()));
}

}  // namespace weft::detail::prim
