#include "weft/array/prim/snapshot.h"

#include <algorithm>
#include <cstdlib>

#include "weft/array/ir/node.h"
#include "weft/array/runtime/evaluate.h"

namespace weft::detail {

Array snapshot(const Array& array, Layout layout) {
  Node* node = node_of(array);
  evaluate(node);
  return Array(make_constant(node->dtype, std::move(layout), node->buffer(), node->backend));
}

Array snapshot(const Array& array) { return snapshot(array, node_of(array)->layout); }

Array snapshot_as_stored(const Array& array) {
  Layout layout = node_of(array)->layout;
  for (int axis = 0; axis < array.ndim(); ++axis) {
    if (layout.strides[axis] == 0) layout.shape[axis] = std::min<int64_t>(layout.shape[axis], 1);
  }
  Dims order = normalize_axes(none, array.ndim());
  std::ranges::stable_sort(order, {},
                           [&](int64_t axis) { return -std::abs(layout.strides[axis]); });
  return snapshot(array, layout.transposed(order));
}

}  // namespace weft::detail
