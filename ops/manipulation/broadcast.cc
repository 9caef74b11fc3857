#include "weft/ops/manipulation/broadcast.h"

#include "weft/array/prim.h"
#include "weft/ops/manipulation/generated/scopes.h"

namespace weft {

using detail::message;
namespace prim = detail::prim;

Array broadcast_to(const ArrayLike& array, const Ints& shape) {
  const auto scope = scope_of::broadcast_to(array, shape);
  return prim::broadcast(array.array(), shape.values());
}

std::vector<Array> broadcast_arrays(const Arrays& args) {
  const auto scope = scope_of::broadcast_arrays(args);
  std::vector<Array> arrays = prim::as_arrays(args);
  Shape shape;
  for (const Array& x : arrays) shape = detail::broadcast_shapes(shape, x.shape());
  for (Array& x : arrays) x = prim::broadcast(x, shape);
  return arrays;
}

Shape broadcast_shapes(const std::vector<Ints>& args) {
  const detail::OpScope scope("broadcast_shapes");
  Shape shape;
  for (const Ints& one : args) shape = detail::broadcast_shapes(shape, one.values());
  detail::checked_size(shape, 1);
  return shape;
}

Array sliding_window_view(const ArrayLike& x, const Ints& window_shape, const Axes& axis) {
  const auto scope = scope_of::sliding_window_view(x, window_shape, axis);
  Array windows = x.array();
  const int ndim = windows.ndim();
  const Shape& sizes = window_shape.values();
  const Shape axes = axis.is_none() ? Shape(detail::normalize_axes(none, ndim)) : axis.values();
  if (sizes.size() != axes.size()) {
    throw ValueError(message("window shape {} needs an extent for each of axes {}", sizes, axes));
  }
  for (int i = 0; i < axes.size(); ++i) {
    const int dim = detail::normalize_axis(axes[i], ndim);
    if (sizes[i] < 0 || sizes[i] > windows.shape()[dim]) {
      throw ShapeError(message("a window of {} does not fit axis {} with size {}", sizes[i], dim,
                               windows.shape()[dim]));
    }
    windows = prim::window(windows, {.axis = dim}, sizes[i]);
  }
  return windows;
}

}  // namespace weft
