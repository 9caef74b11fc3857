#pragma once

#include <cstddef>
#include <cstdint>

#include "weft/array/base/small_vector.h"
#include "weft/array/cpu/loops/lookahead.h"
#include "weft/array/cpu/loops/loops.h"

namespace weft::detail::cpu {

// Asks for the next tile of some arrays while a program works on this one. A program reads memory
// in only some of its steps, and asking for a share between every two keeps the memory busy during
// the others.
class Prefetcher {
 public:
  Prefetcher(int arrays, int shares)
      : shares_(shares), tracks_(arrays, Track()), lookaheads_(arrays, Lookahead()) {}

  // Says where an array has this tile. Its next is taken to lie as far beyond this one as this one
  // does beyond the last.
  void follow(int array, const std::byte* address, const Patch& patch, int64_t itemsize);

  void fetch_a_share() {
    for (int i = 0; i < tracks_.size(); ++i) lookaheads_[i].fetch(tracks_[i].share);
  }

  // What has not been asked for yet.
  Wanted rest() { return lookaheads_; }

 private:
  struct Track {
    uintptr_t address = 0;
    int share = 0;  // In lines.
  };

  int shares_;
  SmallVector<Track, 4> tracks_;
  SmallVector<Lookahead, 4> lookaheads_;
};

}  // namespace weft::detail::cpu
