#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "weft/array/cpu/memory/scratch.h"
#include "weft/array/cpu/passes/picks.h"

namespace weft::detail::cpu {

// Keeps a scatter that adds float32 from drifting where many updates meet. A slab takes its first
// updates in place, and the rest in totals of float64, which join it at the end. Which those are
// follows from the indices alone.
//
// Updates are counted in a hash table with no keys, so slabs that share a bucket get totals early.
class LongSums {
 public:
  static constexpr int64_t kMostInPlace = 128;

  // For the outer places [begin, end) of `base`.
  LongSums(const Picks& picks, int64_t begin, int64_t end, float* base);

  // Counts the places of a tile, and replaces those that now have totals with references to them.
  // If there are any it returns true, and the tile's updates must go through `add`.
  bool admit(int64_t* places, int64_t count);

  // Adds `count` dense pieces of `length` updates, which start at element `start` of their slabs.
  void add(int64_t outer, int64_t start, const int64_t* places, int64_t count, int64_t length,
           const float* updates);

  void finish() const;

 private:
  // A slab that has totals. A reference to slot `i` is `~i`, and so is negative.
  struct Slot {
    int64_t place;
    int64_t next;  // What its bucket held before.
  };

  const Picks& picks_;
  int64_t begin_;
  int64_t end_;
  float* base_;
  int64_t slot_size_;
  Scratch bucket_memory_;
  std::span<int64_t> buckets_;  // A count of updates, or a reference to the head of a chain.
  std::vector<Slot> slots_;
  std::vector<double> totals_;  // As (slot, outer, slab).
};

}  // namespace weft::detail::cpu
