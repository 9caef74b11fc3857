#pragma once

#include <span>

#include "weft/array/core/dtype.h"
#include "weft/array/core/scalar_op.h"
#include "weft/gpu/ir/builder.h"

namespace weft::detail::gpu {

// How an element is held in a shader. A narrow integer is extended to 32 bits. A half float stays
// as its bits, so that moving one never changes it.
constexpr Type register_type(DType dtype) {
  const bool wide = dtype.itemsize() == 8;
  if (dtype == bool_) return Type::kBool;
  if (detail::is_signed(dtype)) return wide ? Type::kI64 : Type::kI32;
  if (is_unsigned(dtype) || is_half(dtype)) return wide ? Type::kU64 : Type::kU32;
  return wide ? Type::kF64 : Type::kF32;
}

// What the CPU's loop for `op` gives. `from` is the dtype of the last operand, and `to` that of the
// result. kCheckRange passes its operand through: reporting is up to the kernel.
Value apply_op(ScalarOp op, std::span<const Value> operands, DType from, DType to);

// For f32 or f64, by its bits.
Value is_nan(Value x);

}  // namespace weft::detail::gpu
