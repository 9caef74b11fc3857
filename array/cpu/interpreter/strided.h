#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "weft/array/cpu/interpreter/address.h"
#include "weft/array/cpu/interpreter/tile.h"
#include "weft/array/cpu/loops/loops.h"
#include "weft/array/schedule/pass.h"

namespace weft::detail::cpu {

// What a thread remembers of the last tile that it read from one source.
struct ReadCache {
  std::byte* block;  // Room for a tile.
  int64_t place = 0;
  Patch patch = {};  // Empty if the tile was not one patch.
};

// The number of a buffer that holds only the addresses of the slabs which a Gather picked. Element
// j of slab i has the place i * kSlabPitch + j, and every run of a layout lies within one slab.
inline constexpr int kGatheredSlabs = -2;
inline constexpr int64_t kSlabPitch = int64_t{1} << 32;

// What is worked out once about an array of any layout, whatever memory a run gives it.
struct Strided {
  // `buffer` matters if it is kGatheredSlabs, or kNoBuffer, in which each element is its own place.
  explicit Strided(const Argument& array, int buffer = 0);

  Locator locator;
  int64_t itemsize;
  PackLoop pack;
  UnpackLoop unpack;
  bool is_gathered;
  bool is_simple;  // A contiguous array, or one element.
};

// Presents tiles of an array as dense blocks.
class Source {
 public:
  // `array` outlives it. `data` is null for an Iota.
  Source(const Strided& array, const std::byte* data) : array_(array), data_(data) {}

  int64_t itemsize() const { return array_.itemsize; }
  const std::byte* address_of(int64_t place) const {
    if (!array_.is_gathered) return data_ + place * itemsize();
    return reinterpret_cast<const std::byte* const*>(data_)[place / kSlabPitch] +
           place % kSlabPitch * itemsize();
  }

  // Points into the array where it can, and else into the cache, which a broadcast often lets it
  // leave as it is.
  Values read(const Tile& tile, ReadCache& cache) const {
    if (!array_.is_simple || !tile.is_range()) return find(tile, cache);
    cache.patch = {1, tile.size(), 0, array_.locator.run_stride()};
    cache.place = array_.locator.place_of(tile);
    return {address_of(cache.place), cache.patch.column_stride == 0};
  }

  // The same, but never uniform.
  const std::byte* read_dense(const Tile& tile, ReadCache& cache) const;

  // Copies the tile to `block`, as if the array began `shift` elements further on.
  void copy(const Tile& tile, std::byte* block, int64_t shift = 0) const;

 private:
  Values find(const Tile& tile, ReadCache& cache) const;
  void pack(int64_t place, const Patch& patch, std::byte* block) const;

  const Strided& array_;
  const std::byte* data_;
};

// Writes dense blocks to tiles of an array of any layout.
class Sink {
 public:
  // `array` outlives it.
  Sink(const Strided& array, Address data, int64_t footprint);

  const Locator& locator() const { return array_.locator; }

  // Where to compute the tile so that it needs no `write`, or null.
  std::byte* in_place(const Tile& tile) const;

  // Whether writes bypass the cache.
  bool streams() const { return streams_; }
  void write(const Tile& tile, const std::byte* block) const;

  // Each thread calls this after its last write.
  void finish() const;

 private:
  const Strided& array_;
  std::byte* data_;
  bool streams_;
};

// One for each output of a Map.
using Sinks = SmallVector<Sink, 8>;

}  // namespace weft::detail::cpu
