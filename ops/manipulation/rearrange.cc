#include "weft/ops/manipulation/rearrange.h"

#include <algorithm>
#include <cstdint>

#include "weft/array/prim.h"
#include "weft/ops/manipulation/arguments.h"
#include "weft/ops/manipulation/generated/scopes.h"

namespace weft {

using detail::message;
namespace prim = detail::prim;

namespace {

int64_t floor_mod(int64_t a, int64_t n) { return a % n + (a % n < 0 ? n : 0); }

Array roll_axis(const Array& x, int64_t shift, int axis) {
  const int64_t n = x.shape()[axis];
  const int64_t cut = n == 0 ? 0 : n - floor_mod(shift, n);
  const Array parts[] = {prim::slice_axis(x, axis, cut, n), prim::slice_axis(x, axis, 0, cut)};
  return prim::concatenate(parts, axis);
}

}  // namespace

Array flip(const ArrayLike& m, const Axes& axis) {
  const auto scope = scope_of::flip(m, axis);
  Array x = m.array();
  for (const int64_t dim : detail::normalize_axes(axis, x.ndim())) {
    x = prim::flip_axis(x, static_cast<int>(dim));
  }
  return x;
}

Array fliplr(const ArrayLike& m) {
  const auto scope = scope_of::fliplr(m);
  return prim::flip_axis(detail::with_rank_at_least(m, 2), 1);
}

Array flipud(const ArrayLike& m) {
  const auto scope = scope_of::flipud(m);
  return prim::flip_axis(detail::with_rank_at_least(m, 1), 0);
}

Array rot90(const ArrayLike& m, Int k, const Ints& axes) {
  const auto scope = scope_of::rot90(m, k, axes);
  Array x = m.array();
  const auto exists = [&](int64_t axis) { return -x.ndim() <= axis && axis < x.ndim(); };
  if (axes.values().size() != 2 || !std::ranges::all_of(axes.values(), exists)) {
    throw ValueError(message("{} are not two axes of shape {}", axes.values(), x.shape()));
  }
  const detail::Dims plane = detail::normalize_axes(axes.values(), x.ndim());
  const auto from = static_cast<int>(plane[0]);
  const auto toward = static_cast<int>(plane[1]);
  for (int64_t turns = floor_mod(k, 4); turns > 0; --turns) {
    x = prim::swap_axes(prim::flip_axis(x, toward), from, toward);
  }
  return x;
}

Array roll(const ArrayLike& a, const Ints& shift, const Axes& axis) {
  const auto scope = scope_of::roll(a, shift, axis);
  Array x = a.array();
  if (axis.is_none()) return prim::reshape(roll(prim::ravel(x), shift, 0), x.shape());
  const Shape& shifts = shift.values();
  const Shape& axes = axis.values();
  const int64_t count = detail::broadcast_shapes({shifts.size()}, {axes.size()})[0];
  for (int64_t i = 0; i < count; ++i) {
    const int dim = detail::normalize_axis(axes[i % axes.size()], x.ndim());
    x = roll_axis(x, shifts[i % shifts.size()], dim);
  }
  return prim::detach(x);
}

}  // namespace weft
