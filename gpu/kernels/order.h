#pragma once

#include <cstdint>
#include <functional>

#include "weft/array/types/dtype.h"
#include "weft/gpu/ir/builder.h"

// NumPy's order, in which NaN comes last, as that of unsigned keys. Only integer operations find
// them, so a device that flushes subnormals or ignores NaN still compares exactly.
namespace weft::detail::gpu {

enum class Zeros : uint8_t { kEqual, kNegativeFirst };

constexpr Type key_type(DType dtype) { return dtype.itemsize() == 8 ? Type::kU64 : Type::kU32; }

// Not for half floats. Every NaN has the same key.
Value key_of(Value element, DType dtype, Zeros zeros);
Value element_of(Value key, DType dtype);

// The first u32 in [begin, end) that `is_before` does not hold for, or `end`. It holds for all
// below that.
Value partition_point(Value begin, Value end, const std::function<Value(Value)>& is_before);

}  // namespace weft::detail::gpu
