#pragma once

#include "weft/array/cpu/loops/loops.h"

namespace weft::detail::cpu {

// A `Loop` on int32 that returns whether every result fitted.
using CheckedLoop = bool (*)(const Values* operands, void* result, int64_t count);

// Null for any op but negative, absolute, add, subtract and multiply.
CheckedLoop find_checked_loop(ScalarOp op);

}  // namespace weft::detail::cpu
