#pragma once

#include <cstddef>
#include <cstdint>

#include "weft/array/cpu/passes/program.h"

namespace weft::detail::cpu {

// A domain seen as `outer` x `length` x `inner`, which accumulates along the middle.
struct Series {
  int64_t outer;
  int64_t length;
  int64_t inner;
};

enum class Keep : uint8_t { kAll, kLast };

// Combines the program's result strictly in order, as NumPy does, and writes every running value or
// only the last. Float32 is summed in float64. Threads share out the outer and inner axes.
void accumulate(const BoundProgram& program, ScalarOp op, DType dtype, const Series& series,
                Keep keep, std::byte* output);

}  // namespace weft::detail::cpu
