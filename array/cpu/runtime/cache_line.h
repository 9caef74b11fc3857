#pragma once

#include <cstdint>

namespace weft::detail::cpu {

inline constexpr int64_t kCacheLine = 64;

// The bytes from `address` to the start of a cache line, which may be none.
inline int64_t bytes_to_next_line(const void* address) {
  return static_cast<int64_t>(-reinterpret_cast<uintptr_t>(address) % kCacheLine);
}

}  // namespace weft::detail::cpu
