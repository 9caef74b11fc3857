#pragma once

#include "weft/gpu/kernels/program.h"

namespace weft::detail::gpu {

// Whether a kernel is to run, or only to have its shaders compiled for a later one.
enum class Pass : uint8_t { kRun, kRehearse };

// `run` for a kernel of Reduce. Returns whether it compiled anything.
bool reduce(Runtime& runtime, const Kernel& kernel, Buffers buffers, Buffer& output, Pass pass);

}  // namespace weft::detail::gpu
