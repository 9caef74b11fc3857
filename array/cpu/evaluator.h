#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "weft/array/cpu/prefetcher.h"
#include "weft/array/cpu/program.h"
#include "weft/array/cpu/scratch.h"
#include "weft/array/cpu/tile.h"

namespace weft::detail::cpu {

// One thread's state for running a program over tiles of at most `capacity` elements. One that
// `only_reads` needs no capacity for tiles that are ranges.
class Evaluator {
 public:
  enum class Prefetching : uint8_t {
    kBetweenSteps,
    kMostlyByCaller,  // Its own loop prefetches as it goes: see `unfetched`.
    kByHardware,      // The caller reads the array itself, in several streams.
  };

  Evaluator(const Program& program, int64_t capacity,
            Prefetching prefetching = Prefetching::kBetweenSteps);

  // Computes the results for a tile. The first goes to `destination`, if one is given.
  void run(const Tile& tile, std::byte* destination = nullptr);

  // A result of the last run, as a dense block, valid until the next.
  template <class T = std::byte>
  const T* result(int index = 0) const {
    return static_cast<const T*>(results_[index]);
  }

  // The part of the next tile's sources that the last run left to the caller.
  Wanted unfetched() { return prefetcher_.rest().first(far_sources_.size()); }

 private:
  void predict_next_tile(int64_t count, const std::byte* destination);

  const Program& program_;
  Scratch scratch_;  // The steps' blocks, then one for each source and each result.
  SmallVector<ReadCache, 4> caches_;
  SmallVector<Values, 16> values_;
  SmallVector<const void*, 2> results_;
  std::span<const int> far_sources_;  // Those that it prefetches.
  Prefetcher prefetcher_;             // Of the far sources, and then of the destination.
};

}  // namespace weft::detail::cpu
