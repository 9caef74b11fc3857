#pragma once

#include "weft/array/types/dtype.h"
#include "weft/gpu/ir/shader.h"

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

}  // namespace weft::detail::gpu
