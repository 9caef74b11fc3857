#pragma once

#include "weft/array/array.h"
#include "weft/ops/common/norm.h"  // IWYU pragma: export
#include "weft/ops/common/options.h"

namespace weft {

// The norm of the vectors along one axis, or of the matrices along two; with no `ord` and no
// `axis`, that of `x` flattened. For the matrix orders 2, -2 and "nuc", use `linalg::norm`.
template <class = void>
Array norm(const ArrayLike& x, const NormOrder& ord = none, const Axes& axis = none,
           const KeepDimsOptions& options = {});

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/math/generated/norm.inc"  // IWYU pragma: export
