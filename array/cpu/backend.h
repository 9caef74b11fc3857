#pragma once

#include "weft/array/schedule/backend.h"

namespace weft::detail::cpu {

// The CPU back end. A malformed WEFT_SIMD or WEFT_CODEGEN is a ValueError.
Backend& backend();

}  // namespace weft::detail::cpu
