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

// Presents tiles of an array of any layout as dense blocks.
class Source {
 public:
  // Unless it `loads`, each element is its own place: an Iota.
  Source(const Layout& layout, int64_t itemsize, bool loads = true);

  // The same layout over memory that starts at `data`. One that loads can be read only after this.
  Source bound_to(const std::byte* data) const {
    Source bound = *this;
    bound.data_ = data;
    return bound;
  }

  const Locator& locator() const { return locator_; }
  int64_t itemsize() const { return itemsize_; }
  bool loads() const { return data_ != nullptr; }
  bool is_contiguous() const { return is_simple_ && locator_.run_stride() == 1; }
  const std::byte* address_of(int64_t place) const { return data_ + place * itemsize_; }

  // Points into the array where it can, and else into the cache, which a broadcast often lets it
  // leave as it is.
  Values read(const Tile& tile, ReadCache& cache) const {
    if (!is_simple_ || !tile.is_range()) return find(tile, cache);
    cache.patch = {1, tile.size(), 0, locator_.run_stride()};
    cache.place = locator_.place_of(tile);
    return {address_of(cache.place), cache.patch.column_stride == 0};
  }

  // The same, but never uniform.
  const std::byte* read_dense(const Tile& tile, ReadCache& cache) const;

  // For a tile within one run, whose stride is 0 or 1.
  Values read_in_place(const Tile& tile) const {
    return {address_of(locator_.place_of(tile)), locator_.run_stride() == 0};
  }

  // Copies the tile to `block`, as if the array began `shift` elements further on.
  void copy(const Tile& tile, std::byte* block, int64_t shift = 0) const;

 private:
  Values find(const Tile& tile, ReadCache& cache) const;
  void pack(int64_t place, const Patch& patch, std::byte* block) const;

  Locator locator_;
  int64_t itemsize_;
  const std::byte* data_ = nullptr;
  PackLoop pack_;
  bool is_simple_;  // A contiguous array, or one element.
};

// Writes dense blocks to tiles of an array of any layout.
class Sink {
 public:
  explicit Sink(const Argument& output);

  // The same layout over memory. It can be written only after this.
  Sink bound_to(const Address& address) const;

  const Locator& locator() const { return locator_; }

  // Of its first element.
  std::byte* address_of(const Tile& tile) const {
    return data_ + locator_.place_of(tile) * itemsize_;
  }

  // Where to compute the tile so that it needs no `write`, or null.
  std::byte* in_place(const Tile& tile) const;

  // Whether writes bypass the cache. Then they fetch what is `wanted` as they go.
  bool streams() const { return streams_; }
  void write(const Tile& tile, const std::byte* block, Wanted wanted) const;

  // Each thread calls this after its last write.
  void finish() const;

 private:
  Locator locator_;
  int64_t itemsize_;
  std::byte* data_ = nullptr;
  UnpackLoop unpack_;
  bool streams_;  // Until it is bound: whether it would, in a large enough array.
};

// One for each output of a Map.
using Sinks = SmallVector<Sink, 2>;

}  // namespace weft::detail::cpu
