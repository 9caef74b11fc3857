#include "weft/ops/linalg/norm.h"

#include <cmath>
#include <cstdint>
#include <utility>

#include "weft/array/prim.h"
#include "weft/ops/linalg/decompose.h"
#include "weft/ops/linalg/generated/scopes.h"
#include "weft/ops/linalg/matrices.h"
#include "weft/ops/linalg/solve.h"

namespace weft::linalg {

using detail::Dims;
namespace prim = detail::prim;

namespace {

Array singular_values(const Array& x, int rows, int cols) {
  const int last = x.ndim() - 1;
  const int moved_rows = rows > cols ? rows - 1 : rows;
  const Array s = svdvals(prim::move_axis(prim::move_axis(x, cols, last), moved_rows, last - 1));
  return prim::insert_axis(prim::move_axis(s, last - 1, moved_rows), cols);
}

Array any_in_each(const Array& mask) {
  return prim::reduce(detail::Reduction::kSum, mask, {mask.ndim() - 2, mask.ndim() - 1});
}

// `x` with the identity in place of the matrices that are `left_out`.
Array without(const Array& left_out, const Array& x) {
  return prim::select(left_out(ellipsis, newaxis, newaxis), detail::identity_for(x), x);
}

bool is_spectral(const NormOrder& p) {
  return p.if_number() != nullptr ? std::abs(*p.if_number()) == 2 : p.if_name() == nullptr;
}

// Of finite matrices. It may be NaN for a singular one.
Array condition_number(const Array& x, const NormOrder& p) {
  if (is_spectral(p)) {
    const Array s = svdvals(x);
    const Array largest = s(ellipsis, 0);
    const Array smallest = s(ellipsis, -1);
    return p.if_number() != nullptr && *p.if_number() < 0 ? smallest / largest : largest / smallest;
  }
  const Array is_singular = slogdet(prim::stop_gradient(x)).sign == 0;
  const Array inverse = inv(without(is_singular, x));
  return prim::select(is_singular, inf,
                      matrix_norm(x, {.ord = p}) * matrix_norm(inverse, {.ord = p}));
}

}  // namespace

template <>
Array norm(const ArrayLike& x, const NormOrder& ord, const Axes& axis,
           const KeepDimsOptions& options) {
  const auto scope = scope_of::norm(x, ord, axis, options);
  return detail::norm_over(x, ord, axis, options.keepdims, singular_values);
}

Array vector_norm(const ArrayLike& x, const VectorNormOptions& options) {
  const auto scope = scope_of::vector_norm(x, options);
  const Array given = prim::unrounded(x);
  const Dims axes = detail::normalize_axes(options.axis, given.ndim());
  Dims order;
  Shape others;
  Shape kept = given.shape();
  int64_t length = 1;
  for (int axis = 0; axis < given.ndim(); ++axis) {
    if (axes.contains(axis)) {
      length *= std::exchange(kept[axis], 1);
    } else {
      order.push_back(axis);
      others.push_back(kept[axis]);
    }
  }
  order.append(axes);
  const Array rows = prim::reshape(prim::transpose(given, order), detail::joined(others, {length}));
  const Array norms =
      prim::cast(norm(rows, options.ord, -1), detail::real_dtype(prim::float_for(x)));
  return prim::reshape(norms, options.keepdims ? kept : others);
}

Array matrix_norm(const ArrayLike& x, const MatrixNormOptions& options) {
  const auto scope = scope_of::matrix_norm(x, options);
  return detail::norm_over(x, options.ord, {-2, -1}, options.keepdims, singular_values);
}

Array cond(const ArrayLike& x, const NormOrder& p) {
  const auto scope = scope_of::cond(x, p);
  const Array given =
      (is_spectral(p) ? detail::as_matrices : detail::as_square_matrices)(prim::unrounded(x));
  if (given.shape(-2) == 0 || given.shape(-1) == 0) {
    throw ShapeError(detail::message("needs matrices with elements, got shape {}", given.shape()));
  }
  // Float32 would lose as many digits of the result as it has before the point.
  const Array wide = detail::in_widest(detail::refuse_halves(given));
  const Array has_nan = any_in_each(wide != wide);
  const Array is_unbounded = any_in_each(!(prim::map(detail::ScalarOp::kAbsolute, wide) < inf));
  const Array ratio = condition_number(without(is_unbounded, wide), p);
  return prim::cast(
      prim::select(has_nan, nan, prim::select(is_unbounded | (ratio != ratio), inf, ratio)),
      detail::real_dtype(detail::float_type({x}).result()));
}

}  // namespace weft::linalg
