#include "weft/ops/manipulation/repeat.h"

#include <cstdint>

#include "weft/array/prim.h"
#include "weft/ops/common/convert.h"
#include "weft/ops/manipulation/arguments.h"
#include "weft/ops/manipulation/generated/scopes.h"

namespace weft {

using detail::message;
using detail::RangeCheck;
using detail::Reduction;
namespace prim = detail::prim;

namespace {

Shape scaled(Shape shape, int axis, int64_t count) {
  if (count < 0) throw ValueError(message("a count cannot be negative, got {}", count));
  shape[axis] = detail::checked_multiply(shape[axis], count);
  return shape;
}

// Stretches `axis` by following each block that the axes from `block` on span with copies of it.
Array duplicate(const Array& x, int axis, int block, int64_t count) {
  if (count == 1) return x;
  const Shape shape = scaled(x.shape(), axis, count);
  const int64_t outer = detail::element_count(detail::sub_shape(x.shape(), 0, block));
  const int64_t inner = detail::element_count(detail::sub_shape(x.shape(), block, x.ndim()));
  const Array blocks = prim::reshape(x, {outer, 1, inner});
  return prim::reshape(prim::broadcast(blocks, {outer, x.size() > 0 ? count : 1, inner}), shape);
}

// Each position of `counts`, as many times as it says.
Array repeated_positions(const Array& counts) {
  constexpr auto kValueError = RangeCheck::Kind::kValueError;
  const Array valid = prim::check_range(
      counts, {0, INT64_MAX, kValueError, "a count cannot be negative, got {value}"});
  // The first total to overflow is negative.
  const Array ends = prim::scan(Reduction::kSum, valid, 0);
  if (prim::reduce(Reduction::kMin, ends, {0}).item<int64_t>() < 0) {
    throw ValueError("array is too big: the sum of the counts does not fit 63 bits");
  }
  const auto total = ends.item<int64_t>(-1);
  // The position steps on wherever a run ends.
  Array steps =
      prim::broadcast(prim::constant(0, int64, counts.device()), {detail::checked_add(total, 1)});
  prim::scatter(steps, {&ends, 1}, 0, prim::constant(1, int64, counts.device()),
                detail::Combine::kAdd);
  return prim::scan(Reduction::kSum, prim::slice_axis(steps, 0, 0, total), 0);
}

}  // namespace

Array tile(const ArrayLike& A, const Ints& reps) {
  const auto scope = scope_of::tile(A, reps);
  const Shape& counts = reps.values();
  Array x = array(A, {.ndmin = counts.size()});
  const int first = x.ndim() - counts.size();
  Shape shape = x.shape();
  for (int axis = first; axis < x.ndim(); ++axis) shape = scaled(shape, axis, counts[axis - first]);
  if (detail::checked_size(shape, x.dtype().itemsize()) == 0) {
    return prim::broadcast(prim::constant(0, x.dtype(), x.device()), shape);
  }
  // From the last axis, so that the largest pass copies the longest blocks.
  for (int axis = x.ndim() - 1; axis >= first; --axis) {
    x = duplicate(x, axis, axis, counts[axis - first]);
  }
  return prim::detach(x);
}

Array repeat(const ArrayLike& a, const ArrayLike& repeats, std::optional<Int> axis) {
  const auto scope = scope_of::repeat(a, repeats, axis);
  const auto [x, dim] = detail::along(a, axis);
  const Array counts = repeats.if_array() != nullptr ? detail::as_int64(repeats)
                                                     : detail::host_argument(repeats, int64);
  if (counts.ndim() > 1 || (counts.size() != 1 && counts.size() != x.shape()[dim])) {
    throw ShapeError(message("repeats of shape {} do not match axis {} of shape {}", counts.shape(),
                             dim, x.shape()));
  }
  if (counts.size() == 0) return x;
  if (counts.size() == 1) return prim::detach(duplicate(x, dim, dim + 1, counts.item<int64_t>()));
  const Array positions = repeated_positions(counts).to(x.device());
  return prim::gather(x, {&positions, 1}, dim);
}

Array resize(const ArrayLike& a, const Ints& new_shape) {
  const auto scope = scope_of::resize(a, new_shape);
  const Array flat = prim::ravel(a.array());
  const int64_t size = detail::checked_size(new_shape.values(), flat.dtype().itemsize());
  if (flat.size() == 0 || size == 0) return zeros(new_shape, flat.dtype());
  const Array enough = tile(flat, detail::ceil_divide(size, flat.size()));
  return prim::reshape(prim::slice_axis(enough, 0, 0, size), new_shape.values());
}

}  // namespace weft
