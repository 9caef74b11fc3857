#pragma once

#include <span>

#include "weft/array/schedule/kernel.h"
#include "weft/gpu/runtime/command_list.h"

namespace weft::detail::gpu {

// Whether one dispatch can bind the buffers below `stored` that the passes write, the records of
// their checks, and an input.
bool can_bind(const Capabilities& device, std::span<const Pass> passes, int stored);

// The dispatches of a kernel that is not a Transfer: one, where the device allows that.
CommandList commands_of(Runtime& runtime, Kernel kernel, const Signature& signature);

}  // namespace weft::detail::gpu
