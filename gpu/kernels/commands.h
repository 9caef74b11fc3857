#pragma once

#include "weft/array/schedule/kernel.h"
#include "weft/gpu/runtime/command_list.h"

namespace weft::detail::gpu {

// The dispatches of a kernel that is not a Transfer: one, where the device allows that.
CommandList commands_of(Runtime& runtime, Kernel kernel, const Signature& signature);

}  // namespace weft::detail::gpu
