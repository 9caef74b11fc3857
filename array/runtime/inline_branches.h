#pragma once

#include "weft/array/runtime/closure.h"

namespace weft::detail {

// The closure, with each Cond that runs both of its branches replaced by that work, which can then
// be fused with what surrounds it. The result is only for planning: no transform would know that a
// branch was not taken.
Closure inline_branches(const Closure& closure);

}  // namespace weft::detail
