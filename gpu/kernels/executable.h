#pragma once

#include <memory>
#include <span>

#include "weft/array/schedule/backend.h"
#include "weft/gpu/runtime/runtime.h"

namespace weft::detail::gpu {

// Each kernel is one pass. Its shaders are compiled when it is first launched, since they depend on
// which of its scalars the host holds.
std::unique_ptr<const Executable> make_executable(Runtime& runtime,
                                                  std::span<const Kernel> kernels);

}  // namespace weft::detail::gpu
