#pragma once

#include "weft/gpu/kernels/program.h"
#include "weft/gpu/runtime/runtime.h"

namespace weft::detail::gpu {

// Sorts the rows of a kernel's result stably into `values`, and sets `positions` to the uint32
// place that each had in its row.
void sort_with_positions(Runtime& runtime, const Pass& pass, Buffers buffers, Buffer& values,
                         Buffer& positions);

}  // namespace weft::detail::gpu
