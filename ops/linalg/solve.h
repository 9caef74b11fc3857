#pragma once

#include "weft/array/array.h"

// Inverses and determinants of a square matrix, or of each in a stack. Integers give the default
// float dtype, and to invert a singular matrix is a ValueError, which on a GPU comes when the
// result is read.
namespace weft::linalg {

struct TriangularOptions {
  KeywordsOnly _ = KeywordsOnly();
  Int trans = 0;               // With 1 or 2, the system has the transpose of `a`.
  bool lower = false;          // Which triangle of `a` is read.
  bool unit_diagonal = false;  // The diagonal is not read, and counts as ones.
};

struct SlogdetResult {
  Array sign;
  Array logabsdet;
};

// The x with a x = b. `b` is one vector, or matrices whose leading axes broadcast with those of
// `a`.
Array solve(const ArrayLike& a, const ArrayLike& b);

// `solve` for a triangular `a`, in far less time.
Array solve_triangular(const ArrayLike& a, const ArrayLike& b,
                       const TriangularOptions& options = {});

// The inverse. To apply it, `solve` is faster and more accurate.
Array inv(const ArrayLike& a);

// The determinant. It has derivatives at singular matrices too, but each order beyond the first
// costs a factor of the side more: for large matrices, differentiate `slogdet`.
Array det(const ArrayLike& a);

// The determinant as a sign and the logarithm of its magnitude, which does not overflow. A singular
// matrix gives 0 and -inf, and to differentiate there is a ValueError.
SlogdetResult slogdet(const ArrayLike& a);

// The product of `n` copies of `a`, in its dtype, or of its inverse if `n` is negative.
Array matrix_power(const ArrayLike& a, Int n);

// The x with `tensordot(a, x, x.ndim()) == b`, once any `axes` of `a` are moved to its end.
Array tensorsolve(const ArrayLike& a, const ArrayLike& b, const Axes& axes = none);

// The inverse of `a` under `tensordot` over `ind` axes. Its first `ind` axes become the last.
Array tensorinv(const ArrayLike& a, Int ind = 2);

}  // namespace weft::linalg

#include "weft/ops/linalg/generated/solve.inc"  // IWYU pragma: export
