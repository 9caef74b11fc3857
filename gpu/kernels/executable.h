#pragma once

#include <memory>

#include "weft/array/schedule/backend.h"
#include "weft/gpu/runtime/runtime.h"

namespace weft::detail::gpu {

// The commands of a kernel or a sequence are listed, and their shaders compiled, when it is first
// launched, since they depend on which of its scalars the host holds.
std::unique_ptr<const Executable> make_executable(Runtime& runtime, const Plan& plan);

}  // namespace weft::detail::gpu
