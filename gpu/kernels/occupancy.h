#pragma once

#include <bit>
#include <cstdint>

// How much a kernel has to run at once to keep the largest cards busy.
namespace weft::detail::gpu {

inline constexpr int64_t kBusyThreads = 1 << 18;
inline constexpr int64_t kBusyGroups = 256;  // Of those that take many registers.
inline constexpr int64_t kCoalesced = 32;    // Neighbouring threads that should read neighbours.

inline int64_t power_of_two(int64_t at_least) {
  return static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(at_least)));
}

}  // namespace weft::detail::gpu
