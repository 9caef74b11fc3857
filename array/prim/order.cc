#include "weft/array/prim/order.h"

#include <array>

#include "weft/array/prim/common_type.h"
#include "weft/array/prim/complex.h"
#include "weft/array/prim/exact.h"
#include "weft/array/prim/map.h"
#include "weft/array/prim/move.h"
#include "weft/array/prim/strings.h"
#include "weft/array/prim/view.h"
#include "weft/array/runtime/apply.h"

namespace weft::detail::prim {
namespace {

// Sort kernels take no bytes and no half floats, and those that partition nothing under 32 bits.
Array sort_along(const Array& x, int axis, const Sort& primitive) {
  if (is_string(x.dtype()) || is_complex(x.dtype())) {
    const Array order = is_string(x.dtype())
                            ? sort_along(rank_strings(x), axis, {true, primitive.places})
                            : complex_argsort(x, axis);
    return primitive.positions ? order : take_along(x, order, axis);
  }
  const int last = x.ndim() - 1;
  const DType narrowest = primitive.places.empty() ? int16 : int32;
  const Array wide = widen_half(x);
  const Array rows = move_axis(
      wide.dtype().itemsize() < narrowest.itemsize() ? cast(x, narrowest) : wide, axis, last);
  Node* const operands[] = {node_of(rows)};
  const DType dtype = primitive.positions ? int64 : rows.dtype();
  return move_axis(Array(apply(primitive, operands, dtype, rows.shape())), last, axis);
}

// By the places that one stable sort of both gives them.
Array search_complex(const Array& sorted, const Array& values, bool right) {
  const Array flat = ravel(values);
  const Array both = concatenate(right ? std::array{sorted, flat} : std::array{flat, sorted}, 0);
  const Array places = argsort(argsort(both, 0), 0);
  const int64_t count = right ? sorted.size() : flat.size();
  const Array first = slice_axis(places, 0, 0, count);
  const Array second = slice_axis(places, 0, count, places.size());
  return search_sorted(right ? first : second, reshape(right ? second : first, values.shape()),
                       right);
}

}  // namespace

Array sort(const Array& x, int axis) {
  return cast(sort_along(x, axis, {.positions = false}), x.dtype());
}

Array argsort(const Array& x, int axis) { return sort_along(x, axis, {.positions = true}); }

Array partition(const Array& x, int axis, const Dims& places) {
  return cast(sort_along(x, axis, {.positions = false, .places = places}), x.dtype());
}

Array argpartition(const Array& x, int axis, const Dims& places) {
  return sort_along(x, axis, {.positions = true, .places = places});
}

Array lexsort(std::span<const Array> keys, int axis) {
  Array order = argsort(keys[0], axis);
  for (const Array& key : keys.subspan(1)) {
    order = take_along(order, argsort(take_along(key, order, axis), axis), axis);
  }
  return order;
}

Array search_sorted(const ArrayLike& sorted, const ArrayLike& values, bool right) {
  const auto [x, y] = comparable(sorted, values);
  const CommonType type(Arrays{x, y});
  if (is_complex(type.result())) return search_complex(type.operand(x), type.operand(y), right);
  const Array haystack = in_c_order(widen_half(type.operand(x)));
  const Array needles = widen_half(type.operand(y));
  Node* const operands[] = {node_of(haystack), node_of(needles)};
  return Array(apply(SearchSorted{right}, operands, int64, needles.shape()));
}

}  // namespace weft::detail::prim
