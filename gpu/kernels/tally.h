#pragma once

#include "weft/gpu/kernels/program.h"
#include "weft/gpu/runtime/runtime.h"

namespace weft::detail::gpu {

// Runs a Scatter that adds integers of four or eight bytes, in one dispatch. Their sum is the same
// in any order, so atomics can find it.
void tally(int axis, Runtime& runtime, const Pass& pass, Buffers buffers, Buffer& output);

}  // namespace weft::detail::gpu
