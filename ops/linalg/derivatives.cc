#include "weft/ops/linalg/derivatives.h"

#include <cmath>

#include "weft/array/host.h"
#include "weft/ops/linalg/decompose.h"
#include "weft/ops/linalg/elimination.h"
#include "weft/ops/linalg/matrices.h"

namespace weft::detail {
namespace {

using prim::matmul;

Array as_row(const Array& vector) { return vector(ellipsis, newaxis, slice()); }
Array as_column(const Array& vector) { return vector(ellipsis, newaxis); }

Array with_diagonal(const Array& x, const Array& diagonal) {
  return prim::select(diagonal_offsets(x) == 0, as_row(diagonal), x);
}

Array magnitude(const Array& x) { return prim::map(ScalarOp::kAbsolute, x); }

// How far rounding in a factorisation may have moved the elements of `x` along `axis`.
Array rounding_error(const Array& x, int axis) {
  return largest(magnitude(x), axis) * (8 * epsilon_of(x.dtype()) * std::sqrt(x.shape(axis)));
}

Array are_zero(const Array& values) {
  return magnitude(values) <= rounding_error(values, values.ndim() - 1);
}

// For each pair of `values`.
Array are_equal(const Array& values) {
  return magnitude(as_row(values) - as_column(values)) <=
         as_column(rounding_error(values, values.ndim() - 1));
}

Array are_repeated(const Array& values) {
  const Array equal = are_equal(values);
  return prim::reduce(Reduction::kSum, equal & (diagonal_offsets(equal) != 0), {values.ndim()});
}

// Subtracts the root of zero from the vectors that are `free`.
Array with_infinite_slope(const Array& vectors, const Array& values, const Array& free) {
  const Array root = prim::map(ScalarOp::kSqrt, prim::real(values - prim::stop_gradient(values)));
  return vectors - as_row(prim::select(free, root, 0));
}

// Zero where `skipped`: the guards above answer for those vectors.
Array quotient(const Array& x, const Array& divisor, const Array& skipped) {
  return prim::select(skipped, 0, x / prim::select(skipped, 1, divisor));
}

// How much the cotangent `g` asks each pair of orthonormal `vectors` to turn in their plane, over
// the gap between their `values`.
Array turns(const Array& vectors, const Array& g, const Array& values) {
  const Array overlaps = matmul(adjoint(vectors), g);
  return quotient(overlaps - adjoint(overlaps), as_row(values) - as_column(values),
                  are_equal(values));
}

// How much `g` asks the phase of each of `vectors` to grow.
Array phase_changes(const Array& vectors, const Array& g) {
  return prim::reduce(Reduction::kSum, prim::imag(prim::conjugate(vectors) * g), {g.ndim() - 2});
}

// v^-H `core` v^H, for eigenvectors of `a` that need not be orthogonal.
Array from_eigenbasis(const Array& a, const Array& vectors, const Array& core) {
  const Array cotangent =
      solve_by(Method::kSolve, adjoint(vectors), matmul(core, adjoint(vectors)));
  return is_complex(a.dtype()) ? cotangent : prim::real(cotangent);
}

// The cotangent of `a` = q r, where r is square.
Array qr_cotangent(const Array& q, const Array& r, const Array& gq, const Array& gr) {
  const Array mixed = matmul(r, adjoint(gr)) - matmul(adjoint(gq), q);
  // A column that depends on those before it would have rounding errors divided by rounding errors.
  const int rows = r.ndim() - 2;
  const Array is_dependent =
      prim::reduce(Reduction::kSum,
                   (diagonal_offsets(r) == 0) & (magnitude(r) <= rounding_error(r, rows)), {rows});
  const Array sides =
      (gq + matmul(q, self_adjoint(mixed))) *
      as_row(prim::select(is_dependent, nan, prim::constant(1, r.dtype(), r.device())));
  return adjoint(solve_by(Method::kUpper, r, adjoint(sides)));
}

// The columns of a wide `a` beyond its leading square do not move q: they are only turned by it.
Array any_qr_cotangent(const Array& a, const Array& q, const Array& r, const Array& gq,
                       const Array& gr) {
  const auto square = [&](const Array& x) { return x(ellipsis, slice(r.shape(-2))); };
  const auto rest = [&](const Array& x) { return x(ellipsis, slice(r.shape(-2), none)); };
  const Array parts[] = {
      qr_cotangent(q, square(r), gq + matmul(rest(a), adjoint(rest(gr))), square(gr)),
      matmul(q, rest(gr))};
  return prim::concatenate(parts, a.ndim() - 1);
}

}  // namespace

Array guard_eigenvectors(const Array& vectors, const Array& values) {
  if (!is_tracked(values)) return vectors;
  return with_infinite_slope(vectors, values, are_repeated(values));
}

Array guard_singular_vectors(const Array& vectors, const Array& values) {
  if (!is_tracked(values)) return vectors;
  const bool is_longer = vectors.shape(-2) > values.shape(-1);
  return with_infinite_slope(vectors, values,
                             are_repeated(values) | (are_zero(values) & is_longer));
}

std::vector<Array> reverse_qr(const prim::Reversal& reversal) {
  const auto& [inputs, saved, results, g, wanted] = reversal;
  return {any_qr_cotangent(inputs[0], results[0], results[1], g[0], g[1])};
}

std::vector<Array> reverse_qr_r(const prim::Reversal& reversal) {
  const auto [q, r] = linalg::qr(reversal.inputs[0]);
  const Array unused = prim::broadcast(prim::constant(0, q.dtype(), q.device()), q.shape());
  return {any_qr_cotangent(reversal.inputs[0], q, r, unused, reversal.cotangents[0])};
}

std::vector<Array> reverse_eigh(const prim::Reversal& reversal) {
  const auto& [inputs, saved, results, g, wanted] = reversal;
  const Array vectors = guard_eigenvectors(results[1], results[0]);
  const Array core = with_diagonal(turns(vectors, g[1], results[0]) / 2, g[0]);
  return {matmul(matmul(vectors, core), adjoint(vectors))};
}

std::vector<Array> reverse_eigvalsh(const prim::Reversal& reversal) {
  const Array vectors = linalg::eigh(reversal.inputs[0]).eigenvectors;
  return {matmul(vectors * as_row(reversal.cotangents[0]), adjoint(vectors))};
}

std::vector<Array> reverse_eig(const prim::Reversal& reversal) {
  const auto& [inputs, saved, results, g, wanted] = reversal;
  const Array& values = results[0];
  const Array vectors = guard_eigenvectors(results[1], values);
  // A vector keeps its length and its phase.
  const Array along =
      prim::reduce(Reduction::kSum, prim::conjugate(vectors) * g[1], {values.ndim() - 1}, true);
  const Array overlaps = matmul(adjoint(vectors), g[1] - vectors * along);
  const Array core =
      quotient(overlaps, prim::conjugate(as_row(values) - as_column(values)), are_equal(values));
  return {from_eigenbasis(inputs[0], vectors, with_diagonal(core, g[0]))};
}

std::vector<Array> reverse_eigvals(const prim::Reversal& reversal) {
  const Array vectors = linalg::eig(reversal.inputs[0]).eigenvectors;
  const Array core = identity_for(vectors) * as_row(reversal.cotangents[0]);
  return {from_eigenbasis(reversal.inputs[0], vectors, core)};
}

std::vector<Array> reverse_svd(const prim::Reversal& reversal) {
  const auto& [inputs, saved, results, g, wanted] = reversal;
  const Array& s = results[0];
  const Array u = guard_singular_vectors(results[1], s);
  const Array v = guard_singular_vectors(adjoint(results[2]), s);
  const Array gv = adjoint(g[2]);
  const Array core = quotient(turns(u, g[1], s) * as_row(s) + as_column(s) * turns(v, gv, s),
                              as_row(s) + as_column(s), are_equal(s));
  // The vectors of the longer side can also leave the space that they span.
  const auto leaving = [&](const Array& vectors, const Array& change) {
    return quotient(change - matmul(vectors, matmul(adjoint(vectors), change)), as_row(s),
                    as_row(are_zero(s)));
  };
  Array diagonal = g[0];
  if (is_complex(u.dtype())) {
    const Array twist = phase_changes(u, g[1]) - phase_changes(v, gv);
    diagonal = prim::complex(diagonal, quotient(twist, 2 * s, are_zero(s)));
  }
  Array left = matmul(u, with_diagonal(core, diagonal));
  if (u.shape(-2) > s.shape(-1)) left += leaving(u, g[1]);
  Array cotangent = matmul(left, adjoint(v));
  if (v.shape(-2) > s.shape(-1)) cotangent += matmul(u, adjoint(leaving(v, gv)));
  return {cotangent};
}

std::vector<Array> reverse_svdvals(const prim::Reversal& reversal) {
  const auto [u, s, vh] = linalg::svd(reversal.inputs[0], {.full_matrices = false});
  return {matmul(u * as_row(reversal.cotangents[0]), vh)};
}

}  // namespace weft::detail
