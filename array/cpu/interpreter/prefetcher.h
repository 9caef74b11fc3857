#pragma once

#include <cstddef>
#include <cstdint>

#include "weft/array/base/small_vector.h"
#include "weft/array/cpu/loops/loops.h"
#include "weft/array/cpu/loops/prefetch.h"

namespace weft::detail::cpu {

// Prefetches the next tile of some arrays while a program works on this one. Only some steps of a
// program read memory. A share of the next tile is prefetched after each step, so that memory is
// busy during the others too.
class Prefetcher {
 public:
  Prefetcher(int arrays, int shares)
      : shares_(shares), tracks_(arrays, Track()), streams_(arrays, PrefetchStream()) {}

  // Gives the address of an array's current tile. The next tile is predicted to follow at the same
  // distance as this one followed the last.
  void follow(int array, const std::byte* address, const Patch& patch, int64_t itemsize);

  void fetch_a_share() {
    for (int i = 0; i < tracks_.size(); ++i) streams_[i].fetch(tracks_[i].share);
  }

  // What has not been asked for yet.
  PrefetchStreams rest() { return streams_; }

 private:
  struct Track {
    uintptr_t address = 0;
    int share = 0;  // In lines.
  };

  int shares_;
  SmallVector<Track, 4> tracks_;
  SmallVector<PrefetchStream, 4> streams_;
};

}  // namespace weft::detail::cpu
