#include "weft/ops/manipulation/transpose.h"

#include "weft/array/prim.h"
#include "weft/ops/manipulation/arguments.h"
#include "weft/ops/manipulation/generated/scopes.h"

namespace weft {

using detail::Dims;
using detail::message;
using detail::normalize_axes;
using detail::normalize_axis;
namespace prim = detail::prim;

Array transpose(const ArrayLike& a, const Axes& axes) {
  const auto scope = scope_of::transpose(a, axes);
  const Array x = a.array();
  if (axes.is_none()) return x.T();
  if (axes.values().size() != x.ndim()) {
    throw ValueError(
        message("axes {} do not match an array of dimension {}", axes.values(), x.ndim()));
  }
  return prim::transpose(x, normalize_axes(axes, x.ndim()));
}

Array swapaxes(const ArrayLike& a, Int axis1, Int axis2) {
  const auto scope = scope_of::swapaxes(a, axis1, axis2);
  const Array x = a.array();
  return prim::swap_axes(x, normalize_axis(axis1, x.ndim()), normalize_axis(axis2, x.ndim()));
}

Array moveaxis(const ArrayLike& a, const Ints& source, const Ints& destination) {
  const auto scope = scope_of::moveaxis(a, source, destination);
  const Array x = a.array();
  const Dims from = normalize_axes(source.values(), x.ndim());
  const Dims to = normalize_axes(destination.values(), x.ndim());
  if (from.size() != to.size()) {
    throw ValueError(message("source {} and destination {} must have the same number of axes",
                             source.values(), destination.values()));
  }
  Dims order(x.ndim(), 0);
  for (int i = 0; i < from.size(); ++i) order[to[i]] = from[i];
  for (int axis = 0, position = 0; axis < x.ndim(); ++axis) {
    if (from.contains(axis)) continue;
    while (to.contains(position)) ++position;
    order[position++] = axis;
  }
  return prim::transpose(x, order);
}

Array rollaxis(const ArrayLike& a, Int axis, Int start) {
  const auto scope = scope_of::rollaxis(a, axis, start);
  const Array x = a.array();
  const int from = normalize_axis(axis, x.ndim());
  const int before = start == x.ndim() ? x.ndim() : normalize_axis(start, x.ndim());
  return prim::move_axis(x, from, from < before ? before - 1 : before);
}

Array permute_dims(const ArrayLike& a, const Axes& axes) {
  const auto scope = scope_of::permute_dims(a, axes);
  return transpose(a, axes);
}

Array matrix_transpose(const ArrayLike& x) {
  const auto scope = scope_of::matrix_transpose(x);
  return swapaxes(detail::with_rank_at_least(x, 2), -1, -2);
}

}  // namespace weft
