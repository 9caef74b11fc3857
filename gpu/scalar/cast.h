#pragma once

#include "weft/array/types/dtype.h"
#include "weft/gpu/ir/builder.h"

namespace weft::detail::gpu::scalar {

// The element of `dtype`, which is not bool, that has the low bits of `x`.
Value wrap(Value x, DType dtype);

// `astype`, as array/types/element.h defines it. No step needs an f64 unless one end is float64.
Value cast(Value x, DType from, DType to);

}  // namespace weft::detail::gpu::scalar
