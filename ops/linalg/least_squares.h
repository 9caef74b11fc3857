#pragma once

#include <optional>

#include "weft/array/array.h"

// Matrices, or stacks of them, that need not be square or of full rank. Singular values at or
// under a cutoff count as zero. A cutoff that is an array has an element for each matrix.
namespace weft::linalg {

struct RankOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool hermitian = false;     // The matrix is symmetric, and only its lower triangle is read.
  OptionalArray rtol = none;  // The cutoff over the largest singular value.
};

struct LstsqResult {
  Array x;
  Array residuals;  // The squared error of each column; empty unless `a` is tall and of full rank.
  Array rank;
  Array s;  // The singular values of `a`.
};

// The shortest x that minimises |a x - b|, for a vector or each column of `b`. The cutoff is
// `rcond` times the largest singular value. Unlike NumPy's, it takes stacks, as `solve` does.
// For a tall `a`, the shape of `residuals` depends on the rank: under `jit` or `vmap`, use `pinv`.
LstsqResult lstsq(const ArrayLike& a, const ArrayLike& b, std::optional<double> rcond = none);

// The Moore-Penrose inverse. `rcond` is another name for `rtol`, and is 1e-15 unless given.
template <class = void>
Array pinv(const ArrayLike& a, const OptionalArray& rcond = none, const RankOptions& options = {});

// How many singular values exceed the cutoff: `tol`, or `rtol`, which is the dtype's epsilon times
// the longer side unless given.
template <class = void>
Array matrix_rank(const ArrayLike& A, const OptionalArray& tol = none,
                  const RankOptions& options = {});

}  // namespace weft::linalg

// The overloads that leave out arguments.
#include "weft/ops/linalg/generated/least_squares.inc"  // IWYU pragma: export
