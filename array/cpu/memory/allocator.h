#pragma once

#include <cstdint>

#include "weft/array/ir/buffer.h"

namespace weft::detail::cpu {

// Uninitialised host memory, aligned to a cache line, or a MemoryError. Large buffers come from a
// bounded pool, because touching fresh pages costs more than most kernels do.
BufferRef allocate(int64_t bytes);

// Pages that the system clears when they are first touched, so that a large array of zeros costs
// only the parts of it that are used. Null for a size that is cheaper to fill.
BufferRef allocate_free_zeros(int64_t bytes);

}  // namespace weft::detail::cpu
