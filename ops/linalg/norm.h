#pragma once

#include "weft/array/array.h"
#include "weft/ops/common/norm.h"  // IWYU pragma: export
#include "weft/ops/common/options.h"

// The sizes of vectors and matrices.
namespace weft::linalg {

struct VectorNormOptions {
  KeywordsOnly _ = KeywordsOnly();
  Axes axis = none;       // The axes that each vector spans; by default, all.
  bool keepdims = false;  // Those stay, with extent one.
  double ord = 2;
};

struct MatrixNormOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool keepdims = false;  // The last two axes stay, with extent one.
  NormOrder ord = "fro";  // As for `norm`.
};

// The norm of the vectors along one axis, of any order, or of the matrices on two: of order 1, 2,
// inf, their negatives, "fro" or "nuc". With neither an order nor an axis, `x` may have any rank.
template <class = void>
Array norm(const ArrayLike& x, const NormOrder& ord = none, const Axes& axis = none,
           const KeepDimsOptions& options = {});

// The norm of vectors, however many axes they span.
Array vector_norm(const ArrayLike& x, const VectorNormOptions& options = {});

// The norm of each matrix in the last two axes.
Array matrix_norm(const ArrayLike& x, const MatrixNormOptions& options = {});

// The norm of order `p` of each matrix times that of its inverse, or infinity if there is none. The
// orders 2, which is the default, and -2 take a matrix of any shape.
Array cond(const ArrayLike& x, const NormOrder& p = none);

}  // namespace weft::linalg

// The overloads that leave out arguments.
#include "weft/ops/linalg/generated/norm.inc"  // IWYU pragma: export
