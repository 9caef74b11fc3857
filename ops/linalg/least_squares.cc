#include "weft/ops/linalg/least_squares.h"

#include <algorithm>
#include <cfloat>
#include <vector>

#include "weft/array/prim.h"
#include "weft/ops/linalg/decompose.h"
#include "weft/ops/linalg/matrices.h"

namespace weft::linalg {

using detail::as_floats;
using detail::as_matrices;
using detail::Attribute;
using detail::OpScope;
using detail::Reduction;
using detail::transposed;
namespace prim = detail::prim;

namespace {

// The relative size under which a singular value of `x` may be rounding error alone.
double default_rtol(const Array& x) {
  const double epsilon = x.dtype() == float32 ? FLT_EPSILON : DBL_EPSILON;
  return epsilon * static_cast<double>(std::max(x.shape(-2), x.shape(-1)));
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
  return prim::matmul(transposed(factors.Vh), reciprocals(ellipsis, newaxis) * rows);
}

// The cotangent of `a` from the cotangent `g` of its pseudo-inverse `p`, at a constant rank. No
// product is larger than `a`. Unlike the way through the SVD, this holds at equal singular values.
Array pinv_cotangent(const Array& a, const Array& p, const Array& g) {
  using prim::matmul;
  if (a.shape(-2) < a.shape(-1)) {
    return transposed(pinv_cotangent(transposed(a), transposed(p), transposed(g)));
  }
  const Array pt = transposed(p);
  const Array gt = transposed(g);
  const Array of_range = matmul(gt, matmul(p, pt));
  const Array of_rows = matmul(pt, matmul(p, gt));
  return of_range - matmul(a, matmul(p, of_range)) + of_rows - matmul(of_rows, matmul(p, a)) -
         matmul(pt, matmul(g, pt));
}

std::vector<Array> reverse_pinv(const prim::Reversal& reversal) {
  return {pinv_cotangent(reversal.inputs[0], reversal.results[0], reversal.cotangents[0])};
}

// `x`, which is pinv(a, rtol) b, with the derivative of that product.
Array as_solution(const Array& x, const Array& a, const Array& b, double rtol) {
  const auto backward = [rtol](const prim::Reversal& reversal) -> std::vector<Array> {
    const auto& [inputs, saved, results, g] = reversal;
    const Array p = pinv(inputs[0], rtol);
    return {pinv_cotangent(inputs[0], p, prim::matmul(g[0], transposed(inputs[1]))),
            prim::matmul(transposed(p), g[0])};
  };
  return prim::with_derivative({&x, 1}, detail::aligned_stacks({a, b}), backward)[0];
}

void check_one_cutoff(const OptionalArray& positional, const RankOptions& options) {
  if (positional.has_value() && options.rtol.has_value()) {
    throw ValueError("rtol cannot be given together with another cutoff");
  }
}

}  // namespace

LstsqResult lstsq(const ArrayLike& a, const ArrayLike& b, std::optional<double> rcond) {
  const OpScope scope("lstsq", a, b, Attribute("rcond", rcond));
  const Array given_a = as_floats(as_matrices(a.array()));
  const Array given_b = as_floats(b.array());
  const DType dtype = detail::promote(given_a.dtype(), given_b.dtype());
  // As in NumPy: float32 factors would lose as many digits as the condition number has.
  const DType wide = prim::widest_float(given_a.device());
  const Array matrix = prim::cast(given_a, wide);
  const Array columns = detail::as_right_hand_sides(prim::cast(given_b, wide), matrix);
  const double rtol = rcond.value_or(default_rtol(matrix));

  const SvdResult factors = svd(matrix, {.full_matrices = false});
  // LAPACK reads a cutoff outside (0, 1) as the unit of rounding.
  const double cutoff = rtol > 0 && rtol < 1 ? rtol : DBL_EPSILON / 2;
  const Array kept = significant(factors.S, cutoff);
  const Array rows = prim::matmul(transposed(factors.U), columns);
  const Array x = as_solution(back_substitute(factors, kept, rows), matrix, columns, cutoff);

  // Where NumPy gives no residuals, the error has no columns.
  const bool has_residuals = matrix.shape(-2) > matrix.shape(-1) &&
                             prim::reduce(Reduction::kProd, prim::ravel(kept), {0}).item<bool>();
  const Array error = has_residuals ? columns - prim::matmul(matrix, x) : x(ellipsis, slice(0));
  const Array residuals = prim::reduce(Reduction::kSum, error * error, {error.ndim() - 2});
  return {.x = prim::cast(given_b.ndim() == 1 ? x(ellipsis, 0) : x, dtype),
          .residuals = prim::cast(residuals, dtype),
          .rank = prim::cast(count(kept), int32),
          .s = prim::cast(factors.S, dtype)};
}

template <class>
Array pinv(const ArrayLike& a, const OptionalArray& rcond, const RankOptions& options) {
  const OpScope scope("pinv", a, Attribute("rcond", rcond),
                      Attribute("hermitian", options.hermitian), Attribute("rtol", options.rtol));
  check_one_cutoff(rcond, options);
  const Array given = as_matrices(a.array());
  if (given.shape(-2) == 0 || given.shape(-1) == 0) return transposed(given);
  const Array x = options.hermitian ? detail::symmetric(detail::as_square_matrices(given)) : given;
  const OptionalArray& rtol = rcond.has_value() ? rcond : options.rtol;
  const SvdResult factors = svd(x, {.full_matrices = false, .hermitian = options.hermitian});
  const Array kept = significant(factors.S, rtol.has_value() ? rtol : OptionalArray(1e-15));
  const Array inverse = back_substitute(factors, kept, transposed(factors.U));
  return prim::with_derivative({&inverse, 1}, {&x, 1}, reverse_pinv)[0];
}
template Array pinv<>(const ArrayLike&, const OptionalArray&, const RankOptions&);

Array pinv(const ArrayLike& a, const RankOptions& options) { return pinv(a, none, options); }

template <class>
Array matrix_rank(const ArrayLike& A, const OptionalArray& tol, const RankOptions& options) {
  const OpScope scope("matrix_rank", A, Attribute("tol", tol),
                      Attribute("hermitian", options.hermitian), Attribute("rtol", options.rtol));
  check_one_cutoff(tol, options);
  const Array given = A.array();
  if (given.ndim() < 2) return prim::cast(count(prim::ravel(given) != 0) > 0, int64);
  const Array x = as_floats(given);
  const Array s = svdvals(x, {.hermitian = options.hermitian});
  if (tol.has_value()) return count(s > per_matrix(tol));
  const OptionalArray& rtol = options.rtol;
  return count(significant(s, rtol.has_value() ? rtol : OptionalArray(default_rtol(x))));
}
template Array matrix_rank<>(const ArrayLike&, const OptionalArray&, const RankOptions&);

Array matrix_rank(const ArrayLike& A, const RankOptions& options) {
  return matrix_rank(A, none, options);
}

}  // namespace weft::linalg
