#include "weft/array/print/snapshot.h"

#include <algorithm>
#include <cstdlib>

#include "weft/array/ir/node.h"
#include "weft/array/print/brackets.h"
#include "weft/array/runtime/evaluate.h"

namespace weft::detail {
namespace {

Array view_of(const Array& array, Layout layout) {
  Node* node = node_of(array);
  evaluate(node);
  return Array(make_constant(node->dtype, std::move(layout), node->buffer(), node->backend));
}

}  // namespace

Array snapshot(const Array& array) { return view_of(array, node_of(array)->layout); }

Array snapshot_of_edges(const Array& array) {
  const Layout& whole = node_of(array)->layout;
  Layout edges;
  edges.offset = whole.offset;
  // Leaving out axes of extent one keeps the rank within its limit.
  const auto add_axis = [&](int64_t extent, int64_t stride) {
    if (extent == 1) return;
    edges.shape.push_back(extent);
    edges.strides.push_back(stride);
  };
  for (int axis = 0; axis < array.ndim(); ++axis) {
    const int64_t extent = whole.shape[axis];
    const int64_t stride = whole.strides[axis];
    // An abridged axis becomes two: which end, and which entry there.
    const bool abridged = is_abridged(whole.shape, axis);
    if (abridged) add_axis(2, (extent - kEdgeItems) * stride);
    add_axis(abridged ? kEdgeItems : extent, stride);
  }
  return view_of(array, std::move(edges));
}

Array snapshot_as_stored(const Array& array) {
  Layout layout = node_of(array)->layout;
  for (int axis = 0; axis < array.ndim(); ++axis) {
    if (layout.strides[axis] == 0) layout.shape[axis] = std::min<int64_t>(layout.shape[axis], 1);
  }
  Dims order = normalize_axes(none, array.ndim());
  std::ranges::stable_sort(order, {},
                           [&](int64_t axis) { return -std::abs(layout.strides[axis]); });
  return view_of(array, layout.transposed(order));
}

}  // namespace weft::detail
