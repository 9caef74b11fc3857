#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "weft/array/array.h"

// From values to colours. A pixel is one uint32 until the end, so that it moves as one element.
namespace weft::detail::picture {

// Red, green, blue and alpha, from the lowest byte up.
using Color = uint32_t;

inline constexpr Color kBlack = 0xFF000000;
inline constexpr Color kWhite = 0xFFFFFFFF;

struct Palette {
  std::vector<Color> stops;  // Two or more, evenly spread over [-1, 1].
  Color below;
  Color above;
  Color negative_infinity;
  Color positive_infinity;
  Color nan;
};

// Reads "rrggbb".
Color parse_color(std::string_view text);

// Reads the name of a map, or its colours with a space between them.
std::vector<Color> parse_color_map(std::string_view text);

// The (..., H, W) colours of (..., C, H, W) images. Alpha is zero if C is 3.
Array true_colors(const Array& images);

// A colour for each element.
Array false_colors(const Array& values, const Palette& palette);

// The first `channels` bytes of (H, W) colours, as (H, W, channels), computed and in C order.
Array unpack(const Array& colors, int64_t channels);

}  // namespace weft::detail::picture
