#pragma once

#include "weft/gpu/kernels/program.h"

namespace weft::detail::gpu {

// Whether a pass is to run, or only to have its shaders compiled for a later one.
enum class Intent : uint8_t { kRun, kPrecompile };

// `run` for a pass of Reduce. Returns whether it compiled anything.
bool reduce(Runtime& runtime, const Pass& pass, Buffers buffers, Buffer& output, Intent intent);

}  // namespace weft::detail::gpu
