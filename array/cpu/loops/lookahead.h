#pragma once

#include <cstdint>
#include <span>

#include "weft/array/cpu/runtime/cache_line.h"

namespace weft::detail::cpu {

#ifdef __wasm__
inline constexpr bool kCanPrefetch = false;
#else
inline constexpr bool kCanPrefetch = true;
#endif

// Walks the cache lines of some evenly spaced runs of memory, and prefetches them. The addresses
// are a guess, and need not point into anything.
class Lookahead {
 public:
  Lookahead() = default;
  Lookahead(uintptr_t first, int64_t run_bytes, int64_t runs, int64_t spacing)
      : next_(line_of(first)),
        run_end_(first + run_bytes),
        run_bytes_(run_bytes),
        runs_(runs),
        spacing_(spacing) {}

  // Asks for so many more lines, if there are any left.
  void fetch(int64_t lines) {
    uintptr_t next = next_;
    for (; lines > 0; --lines, next += kCacheLine) {
      if (next >= run_end_) [[unlikely]] {
        if (runs_ <= 1) break;
        --runs_;
        run_end_ += spacing_;
        next = line_of(run_end_ - run_bytes_);
      }
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      __builtin_prefetch(reinterpret_cast<const void*>(next));
    }
    next_ = next;
  }

 private:
  static uintptr_t line_of(uintptr_t address) { return address - address % kCacheLine; }

  uintptr_t next_ = 0;
  uintptr_t run_end_ = 0;
  uintptr_t run_bytes_ = 0;
  int64_t runs_ = 0;
  uintptr_t spacing_ = 0;
};

// For a loop that goes straight through an array: prefetches what it will want a little after the
// `bytes` that it is at.
inline void fetch_beyond(const void* at, int64_t bytes) {
  constexpr int64_t kLead = 2048;
  if constexpr (!kCanPrefetch) return;
  for (int64_t i = 0; i < bytes; i += kCacheLine) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(at) + kLead + i));
  }
}

// What a loop prefetches as it works. Memory is fastest when requests come at a steady pace, and a
// burst of them stalls the core.
class Wanted {
 public:
  Wanted() = default;
  // A line of each for every line of the loop's own.
  explicit Wanted(std::span<Lookahead> others)
      : others_(others.data()), count_(static_cast<int>(others.size())) {}
  // More of the array that the loop is reading, which takes no bookkeeping.
  static Wanted straight_on() {
    Wanted wanted;
    wanted.count_ = kStraightOn;
    return wanted;
  }

  // For a loop that is `at` so many bytes.
  void fetch(const void* at, int64_t bytes) const {
    if (!kCanPrefetch || count_ == 0) return;
    if (count_ == kStraightOn) return fetch_beyond(at, bytes);
    for (Lookahead& other : std::span(others_, count_)) other.fetch((bytes - 1) / kCacheLine + 1);
  }

 private:
  static constexpr int kStraightOn = -1;

  Lookahead* others_ = nullptr;
  int count_ = 0;
};

}  // namespace weft::detail::cpu
