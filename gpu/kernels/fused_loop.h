#pragma once

#include <memory>

#include "weft/array/schedule/backend.h"
#include "weft/gpu/runtime/runtime.h"

namespace weft::detail::gpu {

// Null unless the carry can stay in registers, or else in the shared memory of one group.
std::unique_ptr<const FusedLoop> make_fused_loop(Runtime& runtime, const LoopBody& body);

}  // namespace weft::detail::gpu
