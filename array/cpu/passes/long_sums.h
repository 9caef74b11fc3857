#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "weft/array/cpu/memory/scratch.h"
#include "weft/array/cpu/passes/picks.h"

namespace weft::detail::cpu {

// Updates for a part of the slabs of some indices.
struct Pieces {
  const int64_t* places;
  int64_t count;
  int64_t length;
  int64_t pitch;  // From one piece's updates to the next's.
  const std::byte* updates;
};

// One thread's part of a scatter: some outer places, and some columns of their slabs.
struct Share {
  int64_t first_outer;
  int64_t end_outer;
  int64_t first_column;
  int64_t end_column;
};

// Keeps a scatter that adds float32 from drifting where many updates meet. A slab takes its first
// updates in place, and the rest in totals of float64, which join it at the end. Which those are
// follows from the indices alone.
//
// Updates are counted in a hash table with no keys, so slabs that share a bucket get totals early.
class LongSums {
 public:
  static constexpr int64_t kMostInPlace = 128;

  LongSums(const Picks& picks, const Share& share, float* base);

  // Counts the places of a tile, and replaces those that now have totals with references to them.
  // If there are any it returns true, and the tile's updates must go through `add`.
  bool admit(int64_t* places, int64_t count);

  // The pieces start at that column of their slabs.
  void add(int64_t outer, int64_t column, const Pieces& pieces);

  void finish() const;

 private:
  // A slab that has totals. A reference to slot `i` is `~i`, and so is negative.
  struct Slot {
    int64_t place;
    int64_t next;  // What its bucket held before.
  };

  const Picks& picks_;
  Share share_;
  int64_t width_;  // Of its columns.
  float* base_;
  int64_t slot_size_;
  Scratch bucket_memory_;
  std::span<int64_t> buckets_;  // A count of updates, or a reference to the head of a chain.
  std::vector<Slot> slots_;
  std::vector<double> totals_;  // As (slot, outer, column).
};

}  // namespace weft::detail::cpu
