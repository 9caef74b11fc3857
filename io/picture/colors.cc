#include "weft/io/picture/colors.h"

#include <algorithm>
#include <charconv>

#include "weft/array/prim.h"
#include "weft/ops/logic/classify.h"
#include "weft/ops/manipulation/where.h"
#include "weft/ops/math/piecewise.h"

namespace weft::detail::picture {
namespace {

constexpr std::string_view kTwilight =
    "e2d9e2 d7d7dd c4ced4 acc2cc 95b5c7 81a6c3 7297c1 6887be 6276ba 5f64b5 5e51ad "
    "5d3ea1 5a2b90 521c79 46145e 391146 301437 3a113a 4a1342 5f174a 741e4f 872750 "
    "973450 a54450 b15552 bb6857 c27b62 c78f72 cca287 d1b5a1 d8c6bd ded3d4 e2d9e2";

// In float64, where NaN becomes `low`.
Array clamped(const Array& x, double low, double high) {
  return fmin(fmax(x.astype(float64), low), high);
}

// `x` is not negative, so the cast rounds down.
Array round_half_up(const Array& x) { return (x + 0.5).astype(uint32); }

Array to_byte(const Array& x) {
  const bool is_fraction = is_float(x.dtype()) || x.dtype() == bool_;
  return round_half_up(is_fraction ? clamped(x, 0, 1) * 255 : clamped(x, 0, 255));
}

Array interpolate(const Array& x, const std::vector<Color>& stops) {
  const int64_t intervals = std::ssize(stops) - 1;
  const Array position = (clamped(x, -1, 1) + 1) * (static_cast<double>(intervals) / 2);
  const Array interval = minimum(position.astype(int32), intervals - 1);
  const Array fraction = position - interval;
  const Array table = array(stops);
  const Array left = table(interval);
  const Array right = table(interval + 1);
  Array colors = array(kBlack, uint32);
  for (const int shift : {0, 8, 16}) {
    const Array from = (left >> shift & 0xFF).astype(float64);
    const Array to = (right >> shift & 0xFF).astype(float64);
    colors = colors | round_half_up(from + (to - from) * fraction) << shift;
  }
  return colors;
}

}  // namespace

Color parse_color(std::string_view text) {
  uint32_t rgb = 0;
  const char* const begin = std::to_address(text.begin());
  if (text.size() != 6 || std::from_chars(begin, begin + 6, rgb, 16).ptr != begin + 6) {
    throw ValueError(message("a colour is six hex digits, such as \"00bfff\", got {:?}", text));
  }
  return kBlack | rgb >> 16 | (rgb & 0xFF00) | (rgb & 0xFF) << 16;
}

std::vector<Color> parse_color_map(std::string_view text) {
  if (text == "twilight") text = kTwilight;
  if (text.find(' ') == std::string_view::npos) {
    throw ValueError(message("cmap must be \"twilight\" or two or more colours, got {:?}", text));
  }
  std::vector<Color> stops;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(' ', start), text.size());
    stops.push_back(parse_color(text.substr(start, end - start)));
    start = end + 1;
  }
  return stops;
}

Array true_colors(const Array& images) {
  Array colors = array(0, uint32);
  for (int channel = 0; channel < images.shape(-3); ++channel) {
    colors = colors | to_byte(images(ellipsis, channel, slice(), slice())) << 8 * channel;
  }
  return colors;
}

Array false_colors(const Array& values, const Palette& palette) {
  Array colors = interpolate(values, palette.stops);
  const Array x = values.astype(float64);
  colors = where(x < -1, palette.below, colors);
  colors = where(x > 1, palette.above, colors);
  colors = where(x == -inf, palette.negative_infinity, colors);
  colors = where(x == inf, palette.positive_infinity, colors);
  return where(isnan(x), palette.nan, colors);
}

Array unpack(const Array& colors, int64_t channels) {
  const Array bytes = contiguous(colors).view(uint8).reshape({colors.shape(0), colors.shape(1), 4});
  return contiguous(prim::slice_axis(bytes, 2, 0, channels));
}

}  // namespace weft::detail::picture
