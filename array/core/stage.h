#pragma once

#include <cstdint>
#include <vector>

#include "weft/array/core/kernel.h"

namespace weft::detail {

// A plan numbers its buffers, so that it can run on new ones each time.
using Slot = int;
inline constexpr Slot kNoSlot = -1;

// A kernel, and the slots of its arguments: kNoSlot for a fused Iota.
struct Launch {
  Kernel kernel;
  SmallVector<Slot, 4> arguments;
  Slot output;
  bool fills_output;  // No other launch writes to that slot.
};

// Maps, and reductions of trailing axes, in which row `i` of each output depends only on row `i` of
// the earlier outputs, as in a softmax. The first axis of every domain and layout counts the rows.
// A back end runs all the passes on some rows before it goes on to the next, as one kernel.
struct RowPasses {
  int64_t rows;
  std::vector<Launch> passes;
};

}  // namespace weft::detail
