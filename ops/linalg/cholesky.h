#pragma once

#include "weft/array/array.h"

// Positive definite matrices, or stacks of them. Integers give the default float dtype.
namespace weft::linalg {

struct CholeskyOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool upper = false;  // Reads the upper triangle, and gives the transposed factor.
};

struct ChoSolveOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool lower = false;  // The factor is the lower one, which is what `cholesky` gives by default.
};

// The lower triangular L with L L^T = a, from the lower triangle of `a`. A matrix that is not
// positive definite is a ValueError.
Array cholesky(const ArrayLike& a, const CholeskyOptions& options = {});

// The x with a x = b, given a Cholesky factor `c` of `a`, of which only its triangle is read. `b`
// is as for `solve`.
Array cho_solve(const ArrayLike& c, const ArrayLike& b, const ChoSolveOptions& options = {});

}  // namespace weft::linalg
