#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "weft/array/cpu/runtime/cache_line.h"
#include "weft/array/types/shape.h"

namespace weft::detail::cpu {

// A thread's working memory for one kernel: some blocks of one size, each aligned to a cache line.
// It is no array's, so `stats()` does not count it.
class Scratch {
 public:
  Scratch(int64_t blocks, int64_t block_bytes)
      // An odd number of lines apart, so that the blocks do not compete for cache sets.
      : spacing_((ceil_divide(block_bytes, kCacheLine) | 1) * kCacheLine),
        memory_(std::make_unique_for_overwrite<std::byte[]>(blocks * spacing_ + kCacheLine)),
        first_(memory_.get() + bytes_to_next_line(memory_.get())) {}

  template <class T = std::byte>
  T* block(int64_t index) const {
    return reinterpret_cast<T*>(first_ + index * spacing_);
  }

 private:
  int64_t spacing_;
  std::unique_ptr<std::byte[]> memory_;
  std::byte* first_;
};

}  // namespace weft::detail::cpu
