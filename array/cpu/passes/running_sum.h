#pragma once

#include <cstddef>
#include <cstdint>

#include "weft/array/cpu/passes/program.h"

namespace weft::detail::cpu {

// Shorter rows are summed strictly in order.
inline constexpr int64_t kShortestRunningSum = 16 * kBlock;

// The running sums of `rows` long rows of float32 or float64. In order, each addition would wait
// for the one before. So short pieces are summed by themselves, and then each gets the total of
// those before it, which is kept in float64. Sums of values that are not negative still never
// decrease.
void running_sum(const BoundProgram& program, DType dtype, int64_t rows, int64_t length,
                 std::byte* output);

}  // namespace weft::detail::cpu
