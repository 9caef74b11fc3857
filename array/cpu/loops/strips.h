#pragma once

#include <cstdint>
#include <span>

#include "weft/array/cpu/loops/loops.h"

// A loop that takes a strip of a few vectors through a whole program of arithmetic before it takes
// the next, with the latest value in registers. All its operands then move through memory at a
// steady pace, which hides their latency. Each op rounds as it would alone.
namespace weft::detail::cpu {

inline constexpr int kStripVectors = 12;

struct Link {
  // What becomes of the value in registers.
  enum class Kind : uint8_t {
    kLoad,
    kStore,
    kAdd,
    kSubtract,
    kSubtractFrom,
    kMultiply,
    kDivide,
  };
  enum class Place : uint8_t {
    kStrip,  // A value that the program stores for itself, and that has room for one strip.
    kNear,
    kFar,  // In no cache, so what follows each strip is prefetched.
  };

  Kind kind;
  Place place;
  int operand;  // Among the values.
};

// The last link stores a result. Results go past the caches if it `streams`, as with `stream`. None
// may be an operand, since strips can overlap.
using StripLoop = void (*)(std::span<const Link> links, const Values* values, int64_t count,
                           bool streams);

// Null for any dtype but float32 and float64, and where nothing can be prefetched.
StripLoop find_strip_loop(DType dtype);

}  // namespace weft::detail::cpu
