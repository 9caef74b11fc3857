#include "weft/ops/linalg/least_squares.h"

#include <algorithm>
#include <array>
#include <cfloat>
#include <vector>

#include "weft/array/prim.h"
#include "weft/ops/linalg/decompose.h"
#include "weft/ops/linalg/generated/scopes.h"
#include "weft/ops/linalg/matrices.h"
#include "weft/ops/linalg/minimum_norm.h"

namespace weft::linalg {

using detail::adjoint;
using detail::as_matrices;
using detail::real_dtype;
using detail::Reduction;
using detail::refuse_halves;
namespace prim = detail::prim;

namespace {

// The relative size under which a singular value of `x` may be rounding error alone.
double default_rtol(const Array& x) {
  return detail::epsilon_of(x.dtype()) * static_cast<double>(std::max(x.shape(-2), x.shape(-1)));
}

// The default cutoffs lie at or below the rounding errors of a factorisation in float32. So it is
// done in float64, on the CPU, where it would run anyway.
Array in_float64(const Array& x) {
  return real_dtype(x.dtype()) == float32 ? detail::in_widest(prim::transfer(x, Device::cpu())) : x;
}

// What was computed from `in_float64(x)`, as if it had been from `x`.
Array as_if_from(const Array& x, const Array& result) {
  if (real_dtype(x.dtype()) != float32) return result;
  const DType single = detail::is_complex(result.dtype()) ? complex64 : float32;
  return prim::transfer(prim::cast(result, single), x.device());
}

SvdResult accurate_svd(const Array& x, bool hermitian = false) {
  const auto [u, s, vh] = svd(in_float64(x), {.full_matrices = false, .hermitian = hermitian});
  return {as_if_from(x, u), as_if_from(x, s), as_if_from(x, vh)};
}

// Lines a value for each matrix up with that matrix's singular values.
ArrayLike per_matrix(const ArrayLike& value) {
  if (value.if_scalar() != nullptr) return value;
  return value.array()(ellipsis, newaxis);
}

Array significant(const Array& s, const ArrayLike& rtol) {
  return s > detail::largest(s, s.ndim() - 1) * per_matrix(rtol);
}

Array count(const Array& kept) {
  return prim::reduce(Reduction::kSum, prim::cast(kept, int64), {kept.ndim() - 1});
}

// V diag(1 / S) `rows`, over the singular values that are `kept`.
Array back_substitute(const SvdResult& factors, const Array& kept, const Array& rows) {
  const Array reciprocals = prim::select(kept, 1 / factors.S, 0);
  return prim::matmul(adjoint(factors.Vh), reciprocals(ellipsis, newaxis) * rows);
}

// Solves x = y + pt x^H e + e x^H pt, where `e` is the part of a matrix that a cutoff drops, and
// `pt` the adjoint of the pseudo-inverse of the rest. `basis` has the matrix's u and vh, in which
// the equation falls apart into pairs, and for each pair the dropped singular value over the kept
// one.
Array solve_sylvester(const Array& y, const Array& pt, const Array& e,
                      std::span<const Array> basis) {
  using prim::matmul;
  const Array& u = basis[0];
  const Array& vh = basis[1];
  const Array& ratios = basis[2];
  const Array core = matmul(matmul(adjoint(u), y), adjoint(vh));
  const Array excess = ratios * (adjoint(core) + ratios * core) / ((1 - ratios) * (1 + ratios));
  const Array solution = y + matmul(u, matmul(excess, vh));
  const auto backward = [](const prim::Reversal& reversal) -> std::vector<Array> {
    const auto& [inputs, saved, results, g, wanted] = reversal;
    const Array& x = results[0];
    const Array z = solve_sylvester(g[0], inputs[1], inputs[2], saved);
    const auto around = [&](const Array& middle) {
      return matmul(x, matmul(adjoint(middle), z)) + matmul(z, matmul(adjoint(middle), x));
    };
    return {z, around(inputs[2]), around(inputs[1])};
  };
  return prim::with_derivative({&solution, 1}, std::array{y, pt, e}, backward, basis)[0];
}

// The cotangent of `a` from the cotangent `g` of its pseudo-inverse `p`. No product is larger than
// `a`. Unlike the way through the SVD, this holds at equal singular values. `kept` is empty for a
// default cutoff, which drops only rounding errors, and else says which singular values count.
Array pinv_cotangent(const Array& a, const Array& p, const Array& g, std::span<const Array> kept) {
  using prim::matmul;
  if (a.shape(-2) < a.shape(-1)) {
    return adjoint(pinv_cotangent(adjoint(a), adjoint(p), adjoint(g), kept));
  }
  const Array pt = adjoint(p);
  const Array gt = adjoint(g);
  const Array of_range = matmul(gt, matmul(p, pt));
  const Array of_rows = matmul(pt, matmul(p, gt));
  Array of_kept_part = of_range - matmul(a, matmul(p, of_range)) + of_rows -
                       matmul(of_rows, matmul(p, a)) - matmul(pt, matmul(g, pt));
  if (kept.empty()) return of_kept_part;

  // The nearer a dropped value is to a kept one, the faster their vectors turn into each other.
  const auto [u, s, vh] = svd(prim::stop_gradient(a), {.full_matrices = false});
  const Array is_pair = kept[0](ellipsis, newaxis) & !kept[0](ellipsis, newaxis, slice());
  const Array ratios =
      prim::select(is_pair, s(ellipsis, newaxis, slice()) / s(ellipsis, newaxis), 0);
  return solve_sylvester(of_kept_part, pt, a - matmul(a, matmul(p, a)),
                         std::array{u, vh, ratios + adjoint(ratios)});
}

std::vector<Array> reverse_pinv(const prim::Reversal& reversal) {
  const auto& [inputs, kept, results, g, wanted] = reversal;
  return {pinv_cotangent(inputs[0], results[0], g[0], kept)};
}

// `x`, which is pinv(a, rtol) b, with the derivative of that product.
Array as_solution(const Array& x, const Array& a, const Array& b, double rtol,
                  std::span<const Array> kept) {
  const auto backward = [rtol](const prim::Reversal& reversal) -> std::vector<Array> {
    const auto& [inputs, saved, results, g, wanted] = reversal;
    const Array p = pinv(inputs[0], rtol);
    return {pinv_cotangent(inputs[0], p, prim::matmul(g[0], adjoint(inputs[1])), saved),
            prim::matmul(adjoint(p), g[0])};
  };
  return prim::with_derivative({&x, 1}, detail::aligned_stacks({a, b}), backward, kept)[0];
}

void check_one_cutoff(const OptionalArray& positional, const RankOptions& options) {
  if (positional.has_value() && options.rtol.has_value()) {
    throw ValueError("rtol cannot be given together with another cutoff");
  }
}

}  // namespace

LstsqResult lstsq(const ArrayLike& a, const ArrayLike& b, std::optional<double> rcond) {
  const auto scope = scope_of::lstsq(a, b, rcond);
  const DType dtype = detail::float_type({a, b}).result();
  // As in NumPy: float32 factors would lose as many digits as the condition number has.
  const DType wide = detail::widest_like(dtype, detail::current_device());
  const auto widened = [&](const ArrayLike& x) {
    return prim::cast_exactly(refuse_halves(prim::as_array(x, wide)), wide);
  };
  const Array matrix = as_matrices(widened(a));
  const Array given_b = widened(b);
  const Array columns = detail::as_right_hand_sides(given_b, matrix);
  const double rtol = rcond.value_or(default_rtol(matrix));

  // LAPACK reads a cutoff outside (0, 1) as the unit of rounding.
  const double cutoff = rtol > 0 && rtol < 1 ? rtol : DBL_EPSILON / 2;
  const auto [x, s, kept] = detail::solve_least_squares(matrix, columns, cutoff, !rcond);

  // Where NumPy gives no residuals, the error has no columns.
  const bool has_residuals = matrix.shape(-2) > matrix.shape(-1) &&
                             prim::reduce(Reduction::kProd, prim::ravel(kept), {0}).item<bool>();
  const Array error = has_residuals ? columns - prim::matmul(matrix, x) : x(ellipsis, slice(0));
  const Array residuals =
      prim::reduce(Reduction::kSum, prim::squared_magnitude(error), {error.ndim() - 2});
  return {.x = prim::cast(given_b.ndim() == 1 ? x(ellipsis, 0) : x, dtype),
          .residuals = prim::cast(residuals, real_dtype(dtype)),
          .rank = prim::cast(count(kept), int32),
          .s = prim::cast(s, real_dtype(dtype))};
}

template <>
Array pinv(const ArrayLike& a, const OptionalArray& rcond, const RankOptions& options) {
  const auto scope = scope_of::pinv(a, rcond, options);
  check_one_cutoff(rcond, options);
  const Array given = as_matrices(prim::unrounded(a));
  if (given.shape(-2) == 0 || given.shape(-1) == 0) return prim::round_for(a, adjoint(given));
  const Array x =
      options.hermitian ? detail::self_adjoint(detail::as_square_matrices(given)) : given;
  const OptionalArray& rtol = rcond.has_value() ? rcond : options.rtol;
  const SvdResult factors = accurate_svd(x, options.hermitian);
  const Array kept = significant(factors.S, rtol.has_value() ? rtol : OptionalArray(1e-15));
  const Array inverse = back_substitute(factors, kept, adjoint(factors.U));
  return prim::round_for(a, prim::with_derivative({&inverse, 1}, {&x, 1}, reverse_pinv,
                                                  {&kept, rtol.has_value() ? 1U : 0U})[0]);
}

template <>
Array matrix_rank(const ArrayLike& A, const OptionalArray& tol, const RankOptions& options) {
  const auto scope = scope_of::matrix_rank(A, tol, options);
  check_one_cutoff(tol, options);
  const Array given = prim::unrounded(A);
  if (given.ndim() < 2) return prim::cast(count(prim::ravel(given) != 0) > 0, int64);
  const Array x = refuse_halves(given);
  const Array s = as_if_from(x, svdvals(in_float64(x), {.hermitian = options.hermitian}));
  if (tol.has_value()) return count(s > per_matrix(tol));
  const OptionalArray& rtol = options.rtol;
  return count(significant(s, rtol.has_value() ? rtol : OptionalArray(default_rtol(x))));
}

}  // namespace weft::linalg

namespace weft::detail {

// An explicit pseudo-inverse would lose as many digits as the condition number has.
MinimumNorm solve_least_squares(const Array& a, const Array& b, double cutoff, bool is_rounding) {
  const linalg::SvdResult factors = linalg::accurate_svd(a);
  const Array kept = linalg::significant(factors.S, cutoff);
  const Array x = linalg::back_substitute(factors, kept, prim::matmul(adjoint(factors.U), b));
  return {linalg::as_solution(x, a, b, cutoff, {&kept, is_rounding ? 0U : 1U}), factors.S, kept};
}

}  // namespace weft::detail
