#include "weft/ops/linalg/decompose.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "weft/array/prim.h"
#include "weft/ops/linalg/derivatives.h"
#include "weft/ops/linalg/generated/scopes.h"
#include "weft/ops/linalg/host.h"
#include "weft/ops/linalg/matrices.h"

namespace weft::linalg {

using detail::adjoint;
using detail::as_matrices;
using detail::as_square_matrices;
using detail::complex_dtype;
using detail::for_each_matrix;
using detail::message;
using detail::real_dtype;
using detail::refuse_halves;
using detail::ScalarOp;
using detail::transposed;
namespace kernels = detail::kernels;
namespace prim = detail::prim;
using prim::round_for;

namespace {

constexpr char kEigenvalueFailure[] =
    "eigenvalues did not converge; is there a NaN or an infinity?";
constexpr char kSvdFailure[] = "SVD did not converge; is there a NaN or an infinity?";

int64_t diagonal_length(const Array& x) { return std::min(x.shape(-2), x.shape(-1)); }

// The first `rows` rows of the R that `h` holds.
Array unpack_r(const Array& h, int64_t rows) {
  const Array top = transposed(h)(ellipsis, slice(rows), slice());
  return prim::select(detail::diagonal_offsets(top) >= 0, top, 0);
}

// The self-adjoint matrix that has the triangle of `a` that `uplo` names.
Array from_triangle(const ArrayLike& a, std::string_view uplo) {
  const Array x = refuse_halves(as_square_matrices(prim::unrounded(a)));
  if (uplo == "U" || uplo == "u") return detail::self_adjoint(adjoint(x));
  if (uplo == "L" || uplo == "l") return detail::self_adjoint(x);
  throw ValueError(message("UPLO must be 'L' or 'U', got '{}'", uplo));
}

// Not `absolute`, whose slope at zero is zero: a singular value of zero still moves with the
// matrix.
Array magnitudes_of(const Array& eigenvalues) {
  return prim::select(eigenvalues < 0, -eigenvalues, eigenvalues + 0);
}

// Of a self-adjoint matrix, the singular values are the magnitudes of the eigenvalues.
SvdResult hermitian_svd(const ArrayLike& a) {
  const auto [values, vectors] = eigh(prim::unrounded(a));
  const int last = values.ndim() - 1;
  const Array order =
      prim::flip_axis(prim::argsort(prim::map(ScalarOp::kAbsolute, values), last), last);
  // Where each chosen eigenvalue lies in the whole stack.
  const Array all = prim::reshape(prim::iota(values.size(), values.device()), values.shape());
  const Array positions[] = {all(ellipsis, slice(1)) + order};
  const Array chosen = prim::gather(prim::ravel(values), positions, 0);
  const Array rows = prim::reshape(adjoint(vectors), {values.size(), values.shape(-1)});
  const Array vh = prim::gather(rows, positions, 0);
  return {.U = round_for(a, adjoint(vh)),
          .S = round_for(a, magnitudes_of(chosen)),
          .Vh = round_for(a, prim::select(chosen(ellipsis, newaxis) < 0, -vh, vh))};
}

}  // namespace

QrResult qr(const ArrayLike& a, std::string_view mode) {
  const auto scope = scope_of::qr(a, mode);
  if (mode != "reduced" && mode != "complete") {
    throw ValueError(
        message("mode must be 'reduced' or 'complete', got '{}'; see also qr_r and qr_raw", mode));
  }
  const Array x = refuse_halves(as_matrices(prim::unrounded(a)));
  const auto [h, tau] = qr_raw(x);
  const int64_t m = h.shape(-1);
  const int64_t k = mode == "complete" ? m : diagonal_length(h);
  std::vector<Array> factors =
      for_each_matrix(kernels::householder_product, {transposed(h), tau(ellipsis, newaxis)},
                      {{Shape{m, k}}}, nullptr);
  factors.push_back(unpack_r(h, k));
  if (k == diagonal_length(x)) {
    factors = prim::with_derivative(factors, {&x, 1}, detail::reverse_qr);
  }
  return {round_for(a, factors[0]), round_for(a, factors[1])};
}

Array qr_r(const ArrayLike& a) {
  const auto scope = scope_of::qr_r(a);
  const Array x = refuse_halves(as_matrices(prim::unrounded(a)));
  const Array r = unpack_r(qr_raw(x).h, diagonal_length(x));
  return round_for(a, prim::with_derivative({&r, 1}, {&x, 1}, detail::reverse_qr_r)[0]);
}

QrRawResult qr_raw(const ArrayLike& a) {
  const auto scope = scope_of::qr_raw(a);
  const Array x = refuse_halves(as_matrices(prim::unrounded(a)));
  const std::vector<Array> results =
      for_each_matrix(kernels::householder, {x},
                      {{Shape{x.shape(-2), x.shape(-1)}}, {Shape{diagonal_length(x)}}}, nullptr);
  return {round_for(a, transposed(results[0])), round_for(a, results[1])};
}

EighResult eigh(const ArrayLike& a, std::string_view UPLO) {
  const auto scope = scope_of::eigh(a, UPLO);
  const Array x = from_triangle(a, UPLO);
  const int64_t n = x.shape(-1);
  const std::vector<Array> results =
      for_each_matrix(kernels::eigh, {x}, {{Shape{n}, real_dtype}, {Shape{n, n}}},
                      detail::reverse_eigh, kEigenvalueFailure);
  return {round_for(a, results[0]),
          round_for(a, detail::guard_eigenvectors(results[1], results[0]))};
}

Array eigvalsh(const ArrayLike& a, std::string_view UPLO) {
  const auto scope = scope_of::eigvalsh(a, UPLO);
  const Array x = from_triangle(a, UPLO);
  return round_for(a, for_each_matrix(kernels::eigh, {x}, {{Shape{x.shape(-1)}, real_dtype}},
                                      detail::reverse_eigvalsh, kEigenvalueFailure)[0]);
}

EigResult eig(const ArrayLike& a) {
  const auto scope = scope_of::eig(a);
  const Array x = refuse_halves(as_square_matrices(prim::unrounded(a)));
  const int64_t n = x.shape(-1);
  const std::vector<Array> results =
      for_each_matrix(kernels::eig, {x}, {{Shape{n}, complex_dtype}, {Shape{n, n}, complex_dtype}},
                      detail::reverse_eig, kEigenvalueFailure);
  return {round_for(a, results[0]),
          round_for(a, detail::guard_eigenvectors(results[1], results[0]))};
}

Array eigvals(const ArrayLike& a) {
  const auto scope = scope_of::eigvals(a);
  const Array x = refuse_halves(as_square_matrices(prim::unrounded(a)));
  return round_for(a, for_each_matrix(kernels::eig, {x}, {{Shape{x.shape(-1)}, complex_dtype}},
                                      detail::reverse_eigvals, kEigenvalueFailure)[0]);
}

SvdResult svd(const ArrayLike& a, const SvdOptions& options) {
  const auto scope = scope_of::svd(a, options);
  if (options.hermitian) return hermitian_svd(a);
  const Array x = refuse_halves(as_matrices(prim::unrounded(a)));
  const int64_t m = x.shape(-2);
  const int64_t n = x.shape(-1);
  const int64_t k = diagonal_length(x);
  const Shape u = {m, options.full_matrices ? m : k};
  const Shape vh = {options.full_matrices ? n : k, n};
  std::vector<Array> results =
      for_each_matrix(kernels::svd, {x}, {{Shape{k}, real_dtype}, {u}, {vh}}, nullptr, kSvdFailure);
  if (m == n || !options.full_matrices) {
    results = prim::with_derivative(results, {&x, 1}, detail::reverse_svd);
    results[1] = detail::guard_singular_vectors(results[1], results[0]);
    results[2] = transposed(detail::guard_singular_vectors(transposed(results[2]), results[0]));
  } else {
    results[0] = prim::with_derivative({results.data(), 1}, {&x, 1}, detail::reverse_svdvals)[0];
  }
  return {
      .U = round_for(a, results[1]), .S = round_for(a, results[0]), .Vh = round_for(a, results[2])};
}

Array svdvals(const ArrayLike& x, const HermitianOptions& options) {
  const auto scope = scope_of::svdvals(x, options);
  if (options.hermitian) {
    const Array magnitudes = magnitudes_of(eigvalsh(x));
    const int last = magnitudes.ndim() - 1;
    return prim::flip_axis(prim::sort(magnitudes, last), last);
  }
  const Array a = refuse_halves(as_matrices(prim::unrounded(x)));
  return round_for(x, for_each_matrix(kernels::svd, {a}, {{Shape{diagonal_length(a)}, real_dtype}},
                                      detail::reverse_svdvals, kSvdFailure)[0]);
}

}  // namespace weft::linalg
