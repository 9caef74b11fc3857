// A complex matrix acts as the real one that has [[re, -im], [im, re]] in place of each element, so
// solves and Cholesky factors come from the primitive. That matrix has lost the phase of the
// determinant, for which elimination is spelled out here.

#include "weft/ops/linalg/complex_elimination.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "weft/ops/linalg/matrices.h"

namespace weft::detail {
namespace {

using enum Eliminate::Method;
using enum ScalarOp;

Array interleave(const Array& even, const Array& odd, int axis) {
  const std::array both = {prim::insert_axis(even, axis + 1), prim::insert_axis(odd, axis + 1)};
  Shape shape = even.shape();
  shape[axis] *= 2;
  return prim::reshape(prim::concatenate(both, axis + 1), shape);
}

Array split_rows(const Array& z) { return interleave(prim::real(z), prim::imag(z), z.ndim() - 2); }

Array join_rows(const Array& x) {
  return prim::complex(x(ellipsis, slice(0, none, 2), slice()),
                       x(ellipsis, slice(1, none, 2), slice()));
}

Array as_real_matrix(const Array& z) {
  return interleave(split_rows(z), interleave(-prim::imag(z), prim::real(z), z.ndim() - 2),
                    z.ndim() - 1);
}

Array solve_as_real(Method method, const Array& a, const Array& b) {
  return join_rows(eliminate(method, std::array{as_real_matrix(a), split_rows(b)}));
}

// The real matrix is a triangle only if the diagonal is real, so each equation is turned first.
Array solve_triangle(Method method, const Array& a, const Array& b) {
  const Array is_diagonal = diagonal_offsets(a) == 0;
  const Array diagonal =
      prim::reduce(Reduction::kSum, prim::select(is_diagonal, a, 0), {a.ndim() - 1}, true);
  const Array turn = prim::conjugate(prim::map(kSign, diagonal));
  return solve_as_real(method, prim::select(is_diagonal, prim::map(kAbsolute, diagonal), turn * a),
                       turn * b);
}

Array cholesky(const Array& a) {
  const Array factor = eliminate(kCholesky, std::array{as_real_matrix(with_real_diagonal(a))});
  return with_real_diagonal(join_rows(factor(ellipsis, slice(0, none, 2))));
}

struct Echelon {
  Array pivots;  // A column.
  Array sides;
};

// With partial pivoting. A row that moves up is negated, which keeps the determinant.
Echelon eliminate_forward(const Array& a, const Array& b) {
  const int64_t n = a.shape(-1);
  if (n == 0) return {a, b};
  Array rest = prim::concatenate(aligned_stacks({a, b}), std::max(a.ndim(), b.ndim()) - 1);
  const int rows = rest.ndim() - 2;
  const auto first_column = [](const Array& x) { return x(ellipsis, slice(1)); };
  const auto later_columns = [](const Array& x) { return x(ellipsis, slice(1, none)); };
  std::vector<Array> pivots;
  std::vector<Array> sides;
  for (int64_t left = n; left > 0; --left) {
    const Array chosen =
        prim::reduce(Reduction::kArgMax, prim::map(kAbsolute, first_column(rest)), {rows}, true);
    const Array moved = prim::take_along(rest, chosen, rows);
    const Array top = prim::select(chosen == 0, moved, -moved);
    const Array others =
        prim::select(prim::insert_axis(prim::iota(left - 1, a.device()), 1) + 1 == chosen,
                     prim::slice_axis(rest, rows, 0, 1), prim::slice_axis(rest, rows, 1, left));
    const Array& pivot = pivots.emplace_back(first_column(top));
    sides.push_back(top(ellipsis, slice(left, none)));
    rest = later_columns(others) -
           prim::select(pivot == 0, 0, first_column(others) / pivot) * later_columns(top);
  }
  return {prim::concatenate(pivots, rows), prim::concatenate(sides, rows)};
}

Array determinant(Method method, const Array& a) {
  const Array pivots = in_widest(eliminate_forward(a, a(ellipsis, slice(0))).pivots);
  const auto over_pivots = [&](Reduction reduction, const Array& terms) {
    return prim::reduce(reduction, terms, {a.ndim() - 2, a.ndim() - 1}, true);
  };
  const Array sign = over_pivots(Reduction::kProd, prim::map(kSign, pivots));
  const Array size = over_pivots(Reduction::kSum, prim::map(kLog, prim::map(kAbsolute, pivots)));
  if (method == kDeterminant) return prim::cast(sign * prim::map(kExp, size), a.dtype());
  return prim::concatenate(std::array{prim::cast(sign, a.dtype()), prim::cast(size, a.dtype())},
                           a.ndim() - 1);
}

}  // namespace

Array eliminate_complex(Method method, const Array& a, const Array& b) {
  switch (method) {
    case kSolve:
      return solve_as_real(method, a, b);
    case kLower:
    case kUpper:
      return solve_triangle(method, a, b);
    case kForward:
      return eliminate_forward(a, b).sides;
    case kCholesky:
      return cholesky(a);
    case kDeterminant:
    case kLogDeterminant:
      break;
  }
  return determinant(method, a);
}

}  // namespace weft::detail
