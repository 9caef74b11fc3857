#include "weft/ops/manipulation/reshape.h"

#include <algorithm>

#include "weft/array/prim.h"
#include "weft/ops/manipulation/generated/scopes.h"

namespace weft {

using detail::Dims;
using detail::message;
using detail::OpScope;
namespace prim = detail::prim;

Array reshape(const ArrayLike& a, const Ints& shape) {
  const auto scope = scope_of::reshape(a, shape);
  return a.array().reshape(shape);
}

Array ravel(const ArrayLike& a) {
  const auto scope = scope_of::ravel(a);
  return prim::ravel(a.array());
}

Array expand_dims(const ArrayLike& a, const Ints& axis) {
  const auto scope = scope_of::expand_dims(a, axis);
  const Array x = a.array();
  Dims positions = detail::normalize_axes(axis.values(), x.ndim() + axis.values().size());
  std::ranges::sort(positions);
  Shape shape = x.shape();
  for (const int64_t position : positions) shape.insert_at(static_cast<int>(position), 1);
  return prim::reshape(x, shape);
}

Array squeeze(const ArrayLike& a, const Axes& axis) {
  const auto scope = scope_of::squeeze(a, axis);
  // NumPy lets a scalar's axis 0 or -1 through.
  const Array x = axis.values().empty() ? a.array() : atleast_1d(a);
  Dims dropped;
  for (const int64_t dim : detail::normalize_axes(axis, x.ndim())) {
    if (x.shape()[dim] == 1) {
      dropped.push_back(dim);
    } else if (!axis.is_none()) {
      throw ShapeError(message("axis {} of shape {} does not have extent one", dim, x.shape()));
    }
  }
  return prim::drop_axes(x, dropped);
}

Array atleast_1d(const ArrayLike& a) {
  const auto scope = scope_of::atleast_1d(a);
  return array(a, {.ndmin = 1});
}

Array atleast_2d(const ArrayLike& a) {
  const auto scope = scope_of::atleast_2d(a);
  return array(a, {.ndmin = 2});
}

Array atleast_3d(const ArrayLike& a) {
  const auto scope = scope_of::atleast_3d(a);
  const Array x = atleast_2d(a);
  return x.ndim() == 2 ? prim::insert_axis(x, 2) : x;
}

std::vector<Array> detail::map_arrays(Array (*function)(const ArrayLike&), const Arrays& arrays) {
  std::vector<Array> results = arrays.arrays();
  for (Array& result : results) result = function(result);
  return results;
}

int64_t size(const ArrayLike& a, const Axes& axis) {
  const OpScope scope("size");
  const Array x = a.array();
  int64_t count = 1;
  for (const int64_t dim : detail::normalize_axes(axis, x.ndim())) count *= x.shape()[dim];
  return count;
}

}  // namespace weft
