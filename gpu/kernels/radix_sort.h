#pragma once

#include "weft/gpu/kernels/kernels.h"
#include "weft/gpu/kernels/sort.h"

namespace weft::detail::gpu {

// Stably sorts the rows of a pass's result by the low `bits` of their keys. Returns whether it
// compiled anything.
bool radix_sort(CommandList& list, const Pass& pass, const Sorted& to, int bits, Intent intent);

}  // namespace weft::detail::gpu
