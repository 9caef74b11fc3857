#pragma once

#include <cstdint>

#include "weft/array/base/small_vector.h"
#include "weft/array/schedule/pass.h"

namespace weft::detail {

class Backend;

// The unit of work for a back end: passes that share one trip through memory. Their buffers are
// numbered from zero, so one kernel can be launched on any.
struct Kernel {
  enum class Kind : uint8_t {
    kSingle,
    // Maps, and reductions of trailing axes, as in a softmax. The first axis of every domain and
    // layout counts rows, and no pass reads another row of an earlier output than its own. So all
    // of them can finish a band of rows before the next is begun. A back end that has bands also
    // gets reductions of other axes within a row, maps that write part of each, gathers, whose
    // source is whole, and products with a small matrix.
    kRows,
    // A Matmul, and a Map that reads each element of the product where it lies, and so can follow
    // each finished block. The product may be local, or lie in the Map's last output.
    kEpilogue,
  };

  Kind kind;
  Backend* backend;
  SmallVector<Pass, 1> passes = {};
  int64_t band = 0;  // For kRows: how many are taken at a time, or zero for all.
  // The buffers that a launch supplies. Those with higher numbers are local: outputs that only
  // its later passes read, for which the back end finds what room they need.
  int given_buffers = 0;

  bool operator==(const Kernel&) const = default;
};

// Whether an argument of a pass in a kRows has the rows, rather than being whole in each of them.
inline bool has_rows(const Pass& pass, int argument) {
  if (is<Matmul>(pass.primitive)) return argument == 0;
  return argument > 0 || !is<Gather>(pass.primitive);
}

}  // namespace weft::detail
