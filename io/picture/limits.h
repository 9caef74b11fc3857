#pragma once

#include <cstdint>

#include "weft/array/types/message.h"

namespace weft::detail::picture {

inline constexpr int64_t kLongestSide = 32768;
inline constexpr int64_t kMostPixels = int64_t{1} << 28;

inline void check_option(const char* name, int64_t value, int64_t least,
                         int64_t most = kLongestSide) {
  if (value < least || value > most) {
    throw ValueError(message("{} must be from {} to {}, got {}", name, least, most, value));
  }
}

// The sides are wide enough for the product of any two extents.
inline void check_size(__int128_t width, __int128_t height) {
  if (width > kLongestSide || height > kLongestSide || width * height > kMostPixels) {
    throw ValueError(message("needs {} by {} pixels or more; the limit is {} a side and {} in all",
                             width, height, kLongestSide, kMostPixels));
  }
}

}  // namespace weft::detail::picture
