#include "weft/ops/linalg/polynomial.h"

#include <array>
#include <cstdint>

#include "weft/array/prim.h"
#include "weft/ops/generation/vander.h"
#include "weft/ops/linalg/decompose.h"
#include "weft/ops/linalg/generated/scopes.h"
#include "weft/ops/linalg/matrices.h"
#include "weft/ops/linalg/minimum_norm.h"
#include "weft/ops/linalg/norm.h"

namespace weft {

using detail::message;
namespace prim = detail::prim;

namespace {

// The matrix whose eigenvalues are the roots of `p`, which has a leading coefficient.
Array companion(const Array& p) {
  const Array columns = prim::iota(p.size() - 1, p.device());
  const Array rows = prim::insert_axis(columns, 1);
  return prim::select(rows == 0, -p(slice(1, none)) / p(0),
                      prim::cast(rows == columns + 1, p.dtype()));
}

void check_one_for_each_point(const char* name, const Array& values, int most_axes,
                              const Array& x) {
  if (values.ndim() >= 1 && values.ndim() <= most_axes && values.shape(0) == x.size()) return;
  throw ShapeError(
      message("{} of shape {} does not fit x of shape {}", name, values.shape(), x.shape()));
}

}  // namespace

Array roots(const ArrayLike& p) {
  const auto scope = scope_of::roots(p);
  const Array given = prim::unrounded(p);
  if (given.ndim() > 1) throw ShapeError(message("needs a vector, got shape {}", given.shape()));
  const Array all = prim::ravel(detail::refuse_halves(given));
  const Array nonzero = prim::nonzero(all != 0)[0];
  const DType dtype = detail::complex_dtype(detail::float_type({p}).result());
  if (nonzero.size() == 0) return prim::cast(all(slice(0)), dtype);

  // Each trailing zero is a root of exactly zero.
  const int64_t end = nonzero(-1).item<int64_t>() + 1;
  const Array kept = all(slice(nonzero(0).item<int64_t>(), end));
  const std::array parts = {
      prim::cast(linalg::eigvals(companion(detail::in_widest(kept))), dtype),
      prim::broadcast(prim::constant(0, dtype, all.device()), {all.size() - end})};
  return prim::concatenate(parts, 0);
}

Array polyfit(const ArrayLike& x, const ArrayLike& y, Int deg, std::optional<double> rcond,
              const PolyfitOptions& options) {
  const auto scope = scope_of::polyfit(x, y, deg, rcond, options);
  if (deg < 0) throw ValueError(message("deg must not be negative, got {}", deg.value));
  const Device device = detail::current_device();
  const auto widened = [&](const ArrayLike& operand) {
    return detail::in_widest(
        prim::as_array(operand, detail::widest_like(prim::dtype_of(operand), device)));
  };
  const Array points = widened(x);
  if (points.ndim() != 1 || points.size() == 0) {
    throw ShapeError(message("x must be a vector with elements, got shape {}", points.shape()));
  }
  const Array values = widened(y);
  check_one_for_each_point("y", values, 2, points);

  detail::Promotion promotion = prim::promotion_of_arrays({x, y});
  Array powers = vander(points, detail::checked_add(deg.value, 1));
  Array sides = values.ndim() == 1 ? values(slice(), newaxis) : values;
  if (options.w.has_value()) {
    prim::include_as_array(promotion, options.w);
    const Array weights = widened(options.w);
    check_one_for_each_point("w", weights, 1, points);
    powers = powers * weights(slice(), newaxis);
    sides = sides * weights(slice(), newaxis);
  }
  // Columns of one length are far better conditioned.
  const Array lengths = linalg::norm(powers, none, 0);
  const DType measured = x.if_array() != nullptr && detail::is_inexact(prim::dtype_of(x))
                             ? prim::dtype_of(x)
                             : points.dtype();
  const double cutoff =
      rcond.value_or(static_cast<double>(points.size()) * detail::epsilon_of(measured));
  const Array fitted = detail::solve_least_squares(powers / lengths, sides, cutoff, !rcond).x /
                       lengths(slice(), newaxis);
  return prim::cast(values.ndim() == 1 ? fitted(slice(), 0) : fitted,
                    promotion.at_least_default_float().result());
}

}  // namespace weft
