#pragma once

// Arrays as pictures. Looking at an array changes no graph and no gradient. A picture has at most
// 32,768 pixels a side and 2^28 in all; asking for more is a ValueError.

#include <cstdint>
#include <string>
#include <utility>

#include "weft/array/array.h"
#include "weft/io/display.h"    // IWYU pragma: export
#include "weft/io/endpoints.h"  // IWYU pragma: export

namespace weft {

struct RgbOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray mean = none;  // With a value for each channel, these show x * std + mean.
  OptionalArray std = none;
  bool channels_last = false;
  Int gutter_px = 3;     // The white margin around a tile's frame.
  Int frame_px = 1;      // The black line around a tile.
  Int scale = 1;         // The side of the square that shows one element.
  Int view_width = 966;  // The width that rows of tiles try to stay within.
};

// Colours are six hex digits, as in "00bfff".
struct ChansOptions {
  KeywordsOnly _ = KeywordsOnly();
  std::string cmap = "twilight";  // Or two or more colours, a space apart, to spread over [-1, 1].
  std::string cm_below = "0000ff";
  std::string cm_above = "ff0000";
  std::string cm_ninf = "00ffff";
  std::string cm_pinf = "ff00ff";
  std::string cm_nan = "ffff00";
  bool channels_last = false;  // From here on, as in RgbOptions.
  Int gutter_px = 3;
  Int frame_px = 1;
  Int scale = 1;
  Int view_width = 966;
};

struct PltOptions {
  KeywordsOnly _ = KeywordsOnly();
  std::string center = "zero";  // What the x axis is centred on: "zero", "mean" or "range".
  Int max_s = 10000;            // Of more values than this, a sample is drawn; 0 keeps all.
  bool plt0 = true;             // Whether zeros count.
  Int width = 1200;             // In pixels, at least 100.
  Int height = 200;
};

// What `rgb` and `chans` draw.
class Picture {
 public:
  int64_t width() const { return pixels_.shape(1); }
  int64_t height() const { return pixels_.shape(0); }
  // uint8, of shape (height, width, 3), or (height, width, 4) with alpha.
  const Array& pixels() const& { return pixels_; }
  Array pixels() const&& { return pixels_; }

  // Writes a PNG file. A path must end in ".png".
  void save(const Output& file) const;

 private:
  friend Picture rgb(const ArrayLike& a, const RgbOptions& options);
  friend Picture chans(const ArrayLike& a, const ChansOptions& options);

  explicit Picture(Array pixels) : pixels_(std::move(pixels)) {}

  Array pixels_;
};

// What `plt` draws.
class Plot {
 public:
  int64_t width() const { return width_; }
  int64_t height() const { return height_; }
  // One <svg> element, which can stand alone or within a page.
  const std::string& svg() const& { return svg_; }
  std::string svg() const&& { return svg_; }

  // Writes SVG to a path that ends in ".svg", and PNG to one that ends in ".png", to a stream or to
  // a vector. PNG needs the program resvg, on the PATH or in the variable WEFT_RESVG.
  void save(const Output& file) const;

 private:
  friend Plot plt(const ArrayLike& a, const PltOptions& options);

  Plot(int64_t width, int64_t height, std::string svg)
      : width_(width), height_(height), svg_(std::move(svg)) {}

  int64_t width_;
  int64_t height_;
  std::string svg_;
};

// Images of shape (..., C, H, W), where C is 3 for RGB or 4 for RGBA. Floats are clipped to [0, 1]
// and integers to [0, 255]; NaN is 0. Leading axes are tiled, from the innermost out.
Picture rgb(const ArrayLike& a, const RgbOptions& options = {});

// Each channel of (..., C, H, W), or the one of (H, W), as a tile in false colour.
Picture chans(const ArrayLike& a, const ChansOptions& options = {});

// A histogram of the finite values, with their normal curve and extremes, under the summary line.
Plot plt(const ArrayLike& a, const PltOptions& options = {});

}  // namespace weft
