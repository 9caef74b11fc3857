#pragma once

#include "weft/array/ir/primitive.h"
#include "weft/array/types/dtype.h"
#include "weft/array/types/reduction.h"
#include "weft/gpu/ir/builder.h"

// What reductions and scans do to two values of a dtype that is not a half float.
namespace weft::detail::gpu {

// The value that `combine` passes over. For the arg forms, one that beats no other.
Value identity(Reduction reduction, DType dtype);

Value combine(Reduction reduction, DType dtype, Value a, Value b);

// What a Scatter does.
Value combine(Combine how, DType dtype, Value old, Value update);

}  // namespace weft::detail::gpu
