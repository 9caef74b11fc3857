#pragma once

#include "weft/gpu/kernels/program.h"

namespace weft::detail::gpu {

// Runs a Scatter that adds integers of four or eight bytes, in one dispatch. Their sum is the same
// in any order, so atomics can find it.
void tally(int axis, CommandList& list, const Pass& pass);

}  // namespace weft::detail::gpu
