#pragma once

#include <span>

#include "weft/array/core/buffer.h"
#include "weft/array/core/stage.h"

namespace weft::detail::cpu {

// `buffers` is by slot, and null for an output that only these passes read.
void run_rows(const RowPasses& passes, std::span<const BufferRef> buffers);

}  // namespace weft::detail::cpu
