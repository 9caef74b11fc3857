#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace weft::detail::picture {

// The PNG file of `pixels`, which go row by row with 3 `channels` for RGB or 4 for RGBA.
std::string encode_png(std::span<const uint8_t> pixels, int64_t width, int64_t height,
                       int64_t channels);

}  // namespace weft::detail::picture
