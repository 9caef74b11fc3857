#pragma once

#include "weft/array/array.h"
#include "weft/ops/common/norm.h"  // IWYU pragma: export
#include "weft/ops/common/options.h"

// The sizes of vectors and matrices.
namespace weft::linalg {

// The norm of the vectors along one axis, of any order, or of the matrices on two: of order 1, 2,
// inf, their negatives, "fro" or "nuc". With neither an order nor an axis, `x` may have any rank.
template <class = void>
Array norm(const ArrayLike& x, const NormOrder& ord = none, const Axes& axis = none,
           const KeepDimsOptions& options = {});

}  // namespace weft::linalg

// The overloads that leave out arguments.
#include "weft/ops/linalg/generated/norm.inc"  // IWYU pragma: export
