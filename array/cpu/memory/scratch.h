#pragma once

#include <cstddef>
#include <cstdint>

#include "weft/array/ir/buffer.h"

namespace weft::detail::cpu {

// Uninitialised working memory for a kernel: some blocks of one size, each aligned to a cache line.
//
// It comes from a stack that each thread keeps, so taking it calls no allocator, and `stats()` does
// not count it. What does not fit there is a buffer from the pool. Any thread may use the blocks,
// but the thread that made the Scratch must destroy it.
class Scratch {
 public:
  Scratch(int64_t blocks, int64_t block_bytes);
  Scratch(Scratch&& other) noexcept;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  template <class T = std::byte>
  T* block(int64_t index) const {
    return reinterpret_cast<T*>(first_ + index * spacing_);
  }

 private:
  int64_t spacing_;
  std::byte* first_ = nullptr;
  int64_t stack_start_ = 0;
  int64_t stack_bytes_ = 0;  // Zero if the memory is `pooled_`.
  BufferRef pooled_;
};

}  // namespace weft::detail::cpu
