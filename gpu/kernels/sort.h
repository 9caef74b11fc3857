#pragma once

#include <optional>

#include "weft/gpu/kernels/order.h"
#include "weft/gpu/kernels/program.h"
#include "weft/gpu/kernels/sort_tile.h"

namespace weft::detail::gpu {

// Runs a pass of Sort stably, and sets `positions` to the uint32 place that each value had in its
// row. The values are uint32 below `limit`.
void sort_with_positions(CommandList& list, const Pass& pass, int positions, int64_t limit);

// The buffers that sorted rows go to.
struct Sorted {
  bool has_positions() const { return positions != kNoBuffer; }
  Zeros zeros() const { return has_positions() ? Zeros::kEqual : Zeros::kNegativeFirst; }

  DType dtype;
  int values;
  int positions = kNoBuffer;
  bool is_argsort = false;  // The positions are int64, not uint32, and the values are not written.
};

// Those, declared to a dispatch.
class Destination {
 public:
  Destination(Dispatch& dispatch, const Sorted& sorted);

  void store(Value place, const Entry& entry) const;

 private:
  Elements values_;
  std::optional<Elements> positions_;
  Parameter is_argsort_;
};

}  // namespace weft::detail::gpu
