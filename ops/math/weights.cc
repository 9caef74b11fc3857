#include "weft/ops/math/weights.h"

#include <algorithm>
#include <numeric>

#include "weft/array/prim.h"

namespace weft::detail {

Array align_weights(const Array& weights, const Array& x, const Axes& axis) {
  if (weights.shape() == x.shape()) return weights;
  if (axis.is_none()) {
    throw DTypeError(message("weights of shape {} for an array of shape {} need an axis",
                             weights.shape(), x.shape()));
  }
  const Dims axes = normalize_axes(axis, x.ndim());
  Shape expected;
  Shape aligned(Dims(x.ndim(), 1));
  for (const int64_t dim : axes) expected.push_back(aligned[dim] = x.shape()[dim]);
  if (weights.shape() != expected) {
    throw ShapeError(message("weights of shape {} match neither the array, {}, nor its axes, {}",
                             weights.shape(), x.shape(), expected));
  }
  Dims order(axes.size(), 0);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int64_t i) { return axes[i]; });
  return prim::reshape(prim::transpose(weights, order), aligned);
}

}  // namespace weft::detail
