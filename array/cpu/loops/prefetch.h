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
class PrefetchStream {
 public:
  PrefetchStream() = default;
  PrefetchStream(uintptr_t first, int64_t run_bytes, int64_t runs, int64_t spacing)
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

// The streams that an inner loop prefetches. For each cache line that it processes, the loop asks
// for one line of each stream, because a burst of requests would stall the core.
using PrefetchStreams = std::span<PrefetchStream>;

inline void fetch(PrefetchStreams prefetches, int64_t lines) {
  if constexpr (!kCanPrefetch) return;
  for (PrefetchStream& stream : prefetches) stream.fetch(lines);
}

}  // namespace weft::detail::cpu
