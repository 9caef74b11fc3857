#pragma once

#include <memory>

#include "weft/array/schedule/backend.h"

namespace weft::detail::cpu {

// Null unless the loop is small, and code can be generated for this processor.
std::unique_ptr<const FusedLoop> make_fused_loop(const LoopBody& body);

}  // namespace weft::detail::cpu
