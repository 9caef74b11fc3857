#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "weft/array/cpu/interpreter/prefetcher.h"
#include "weft/array/cpu/interpreter/program.h"
#include "weft/array/cpu/interpreter/tile.h"
#include "weft/array/cpu/memory/scratch.h"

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

  Evaluator(const BoundProgram& program, int64_t capacity,
            Prefetching prefetching = Prefetching::kBetweenSteps);

  // For each result: where it is to go, or null.
  using Destinations = std::span<std::byte* const>;

  // Computes the results for a tile. No destination may be memory that the program reads.
  void run(const Tile& tile, Destinations destinations = {});

  // A result of the last run, as a dense block, valid until the next.
  template <class T = std::byte>
  const T* result(int index = 0) const {
    return static_cast<const T*>(results_[index]);
  }

  // The part of the next tile's sources that the last run left to the caller.
  PrefetchStreams unfetched() { return prefetcher_.rest().first(far_sources_.size()); }

 private:
  void predict_next_tile(int64_t count, Destinations destinations);

  const Program& program_;
  std::span<const Source> sources_;
  Scratch scratch_;  // The steps' blocks, then one for each source and each result.
  SmallVector<ReadCache, 12> caches_;
  SmallVector<Values, 32> values_;
  SmallVector<const void*, 8> results_;
  std::span<const int> far_sources_;  // Those that it prefetches.
  Prefetcher prefetcher_;             // Of the far sources, and then of the destinations.
};

}  // namespace weft::detail::cpu
