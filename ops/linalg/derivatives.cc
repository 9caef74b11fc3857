#include "weft/ops/linalg/derivatives.h"

#include "weft/ops/linalg/decompose.h"
#include "weft/ops/linalg/matrices.h"
#include "weft/ops/linalg/solve.h"

namespace weft::detail {
namespace {

using linalg::solve;
using prim::matmul;

Array as_row(const Array& vector) { return vector(ellipsis, newaxis, slice()); }
Array as_column(const Array& vector) { return vector(ellipsis, newaxis); }

Array with_diagonal(const Array& x, const Array& diagonal) {
  return prim::select(diagonal_offsets(x) == 0, as_row(diagonal), x);
}

// Zero wherever `x` is, so that a vector which the loss ignores needs no derivative.
Array quotient(const Array& x, const Array& divisor) {
  return prim::map(ScalarOp::kMulZero, x, 1 / divisor);
}

// How much the cotangent `g` asks each pair of orthonormal `vectors` to turn in their plane, over
// the gap between their `values`.
Array turns(const Array& vectors, const Array& g, const Array& values) {
  const Array overlaps = matmul(transposed(vectors), g);
  const Array gaps = as_row(values) - as_column(values);
  return quotient(overlaps - transposed(overlaps),
                  prim::select(diagonal_offsets(gaps) == 0, 1, gaps));
}

// The cotangent of `a` = q r, where r is square.
Array qr_cotangent(const Array& q, const Array& r, const Array& gq, const Array& gr) {
  const Array mixed = matmul(r, transposed(gr)) - matmul(transposed(gq), q);
  return transposed(solve(r, transposed(gq + matmul(q, symmetric(mixed)))));
}

// The columns of a wide `a` beyond its leading square do not move q: they are only turned by it.
Array any_qr_cotangent(const Array& a, const Array& q, const Array& r, const Array& gq,
                       const Array& gr) {
  const auto square = [&](const Array& x) { return x(ellipsis, slice(r.shape(-2))); };
  const auto rest = [&](const Array& x) { return x(ellipsis, slice(r.shape(-2), none)); };
  const Array parts[] = {
      qr_cotangent(q, square(r), gq + matmul(rest(a), transposed(rest(gr))), square(gr)),
      matmul(q, rest(gr))};
  return prim::concatenate(parts, a.ndim() - 1);
}

}  // namespace

std::vector<Array> reverse_cholesky(const prim::Reversal& reversal) {
  const Array upper = transposed(reversal.results[0]);
  const Array core = symmetric(matmul(upper, reversal.cotangents[0])) / 2;
  return {solve(upper, transposed(solve(upper, core)))};
}

std::vector<Array> reverse_qr(const prim::Reversal& reversal) {
  const auto& [inputs, saved, results, g] = reversal;
  return {any_qr_cotangent(inputs[0], results[0], results[1], g[0], g[1])};
}

std::vector<Array> reverse_qr_r(const prim::Reversal& reversal) {
  const auto [q, r] = linalg::qr(reversal.inputs[0]);
  const Array unused = prim::broadcast(prim::constant(0, q.dtype(), q.device()), q.shape());
  return {any_qr_cotangent(reversal.inputs[0], q, r, unused, reversal.cotangents[0])};
}

std::vector<Array> reverse_eigh(const prim::Reversal& reversal) {
  const auto& [inputs, saved, results, g] = reversal;
  const Array& vectors = results[1];
  const Array core = with_diagonal(turns(vectors, g[1], results[0]) / 2, g[0]);
  return {matmul(matmul(vectors, core), transposed(vectors))};
}

std::vector<Array> reverse_eigvalsh(const prim::Reversal& reversal) {
  const Array vectors = linalg::eigh(reversal.inputs[0]).eigenvectors;
  return {matmul(vectors * as_row(reversal.cotangents[0]), transposed(vectors))};
}

std::vector<Array> reverse_svd(const prim::Reversal& reversal) {
  const auto& [inputs, saved, results, g] = reversal;
  const Array& s = results[0];
  const Array& u = results[1];
  const Array v = transposed(results[2]);
  const Array gv = transposed(g[2]);
  const Array core = turns(u, g[1], s * s) * as_row(s) + as_column(s) * turns(v, gv, s * s);
  // The vectors of the longer side can also leave the space that they span.
  const auto leaving = [&](const Array& vectors, const Array& change) {
    return quotient(change - matmul(vectors, matmul(transposed(vectors), change)), as_row(s));
  };
  Array left = matmul(u, with_diagonal(core, g[0]));
  if (u.shape(-2) > s.shape(-1)) left += leaving(u, g[1]);
  Array cotangent = matmul(left, transposed(v));
  if (v.shape(-2) > s.shape(-1)) cotangent += matmul(u, transposed(leaving(v, gv)));
  return {cotangent};
}

std::vector<Array> reverse_svdvals(const prim::Reversal& reversal) {
  const auto [u, s, vh] = linalg::svd(reversal.inputs[0], {.full_matrices = false});
  return {matmul(u * as_row(reversal.cotangents[0]), vh)};
}

}  // namespace weft::detail
