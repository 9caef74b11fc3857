#pragma once

#include <span>

#include "weft/array/types/dtype.h"
#include "weft/array/types/scalar_op.h"
#include "weft/gpu/ir/builder.h"

namespace weft::detail::gpu {

// What the CPU's loop for `op` gives, with each element in its `register_type`. `from` is the dtype
// of the last operand, and `to` that of the result. kCheckRange passes its operand through:
// reporting is up to the kernel.
Value apply_op(ScalarOp op, std::span<const Value> operands, DType from, DType to);

}  // namespace weft::detail::gpu
