#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "weft/array/cpu/interpreter/steps.h"
#include "weft/array/cpu/interpreter/tile.h"
#include "weft/array/cpu/memory/scratch.h"

namespace weft::detail::cpu {

// Throws the check's error for the first value that is out of its range.
void verify(const RangeCheck& check, std::span<const int64_t> values);

// For each result: where it is to go, or null.
using Destinations = std::span<std::byte* const>;

// One thread's state for running steps over tiles of at most `capacity` elements. If they
// `only_read`, it needs no capacity for tiles that are ranges.
class Interpreter {
 public:
  Interpreter(const Steps& steps, std::span<const Address> arguments, int64_t capacity);

  // Computes the results for a tile. No destination may be memory that the steps read.
  void run(const Tile& tile, Destinations destinations = {});

  // A result of the last run, as a dense block, valid until the next.
  const std::byte* result(int index) const {
    return static_cast<const std::byte*>(results_[index]);
  }

 private:
  const Steps& program_;
  SmallVector<Source, 12> sources_;
  Scratch scratch_;  // The steps' blocks, then one for each source and each result.
  SmallVector<ReadCache, 12> caches_;
  SmallVector<Values, 32> values_;
  SmallVector<const void*, 8> results_;
};

}  // namespace weft::detail::cpu
