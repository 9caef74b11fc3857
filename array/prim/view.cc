#include "weft/array/prim/view.h"

#include <algorithm>

#include "weft/array/parameters.h"
#include "weft/array/prim/map.h"
#include "weft/array/runtime/apply.h"
#include "weft/array/types/message.h"

namespace weft::detail::prim {

Array reshape(const Array& x, const Shape& shape) {
  const Layout& layout = node_of(x)->layout;
  if (layout.shape == shape) return x;
  const bool expressible = layout.contiguous() || layout.reshaped(shape).has_value();
  return Array(apply_view({Reshape()}, node_of(expressible ? x : copy(x)), shape));
}

Array broadcast(const Array& x, const Shape& shape) {
  const Shape& from = x.shape();
  if (from == shape) return x;
  const auto stretches_to = [](int64_t a, int64_t b) { return a == 1 || a == b; };
  if (from.size() > shape.size() ||
      !std::equal(from.begin(), from.end(), shape.end() - from.size(), stretches_to)) {
    throw ShapeError(message("could not broadcast an array of shape {} to {}", from, shape));
  }
  return Array(apply_view({Broadcast()}, node_of(x), shape));
}

Array transpose(const Array& x, const Dims& order) {
  if (std::ranges::is_sorted(order)) return x;
  Shape shape;
  for (const int64_t axis : order) shape.push_back(x.shape()[axis]);
  return Array(apply_view({Transpose{order}}, node_of(x), shape));
}

Array subarray(const Array& x, const Subarray& region, const Shape& extents) {
  const auto is_one = [](int64_t step) { return step == 1; };
  if (extents == x.shape() && std::ranges::all_of(region.step, is_one)) return x;
  return Array(apply_view({region}, node_of(x), extents));
}

Array window(const Array& x, const Window& window, int64_t size) {
  Shape shape = x.shape();
  shape[window.axis] = (shape[window.axis] - (size - 1) * window.dilation - 1) / window.step + 1;
  shape.push_back(size);
  return Array(apply_view({window}, node_of(x), shape));
}

Array ravel(const Array& x) { return reshape(x, {x.size()}); }

Array insert_axis(const Array& x, int axis) {
  Shape shape = x.shape();
  shape.insert_at(axis, 1);
  return reshape(x, shape);
}

Array drop_axes(const Array& x, const Dims& axes) {
  Shape shape;
  for (int axis = 0; axis < x.ndim(); ++axis) {
    if (!axes.contains(axis)) shape.push_back(x.shape()[axis]);
  }
  return reshape(x, shape);
}

Array move_axis(const Array& x, int from, int to) {
  Dims order = normalize_axes(none, x.ndim());
  order.erase_at(from);
  order.insert_at(to, from);
  return transpose(x, order);
}

Array swap_axes(const Array& x, int a, int b) {
  Dims order = normalize_axes(none, x.ndim());
  std::swap(order[a], order[b]);
  return transpose(x, order);
}

Array slice_axis(const Array& x, int axis, int64_t start, int64_t stop) {
  Subarray region = whole_region(x.ndim());
  Shape extents = x.shape();
  region.start[axis] = start;
  extents[axis] = stop - start;
  return subarray(x, region, extents);
}

Array flip_axis(const Array& x, int axis) {
  Subarray region = whole_region(x.ndim());
  region.start[axis] = x.shape()[axis] - 1;
  region.step[axis] = -1;
  return subarray(x, region, x.shape());
}

Subarray whole_region(int ndim) { return {Dims(ndim, 0), Dims(ndim, 1)}; }

}  // namespace weft::detail::prim
