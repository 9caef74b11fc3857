#pragma once

#include "weft/array/handle.h"
#include "weft/array/ir/primitive.h"

// Primitives that combine many elements into one. They are computed at the call, with pending
// operands fused in. Half floats accumulate in float32, and are rounded once.
namespace weft::detail::prim {

// Folds `axes`, which are distinct and counted from the front. The result has the dtype of `x`
// (on bool a sum is "any", a product "all"), or is int64 for the arg forms. Over no elements, a
// reduction other than sum or product is a ValueError.
Array reduce(Reduction reduction, const Array& x, const Dims& axes, bool keepdims = false);

// The running sum, product, minimum or maximum along `axis`, in the dtype of `x`. With `reverse`,
// it runs from the far end.
Array scan(Reduction reduction, const Array& x, int axis, bool reverse = false);

// NumPy's `matmul` for operands of at least two axes: promotes, and broadcasts the leading axes.
Array matmul(const Array& a, const Array& b);

}  // namespace weft::detail::prim
