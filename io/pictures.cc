#include "weft/io/pictures.h"

#include <string_view>
#include <variant>

#include "weft/array/prim.h"
#include "weft/array/prim/snapshot.h"
#include "weft/io/bytes/output.h"
#include "weft/io/picture/colors.h"
#include "weft/io/picture/distribution.h"
#include "weft/io/picture/limits.h"
#include "weft/io/picture/plot.h"
#include "weft/io/picture/png.h"
#include "weft/io/picture/resvg.h"
#include "weft/io/picture/tiling.h"

namespace weft {
namespace {

using detail::message;
using detail::OpScope;
namespace io = detail::io;
namespace picture = detail::picture;
namespace prim = detail::prim;

constexpr int64_t kLeastPlotSide = 100;

// `x` as (..., C, H, W).
Array channels_first(const Array& x, bool channels_last) {
  if (x.ndim() < 3 || x.size() == 0) {
    throw ShapeError(message("needs at least one image of shape {}, got shape {}",
                             channels_last ? "(H, W, C)" : "(C, H, W)", x.shape()));
  }
  return channels_last ? prim::move_axis(x, x.ndim() - 1, x.ndim() - 3) : x;
}

template <class Options>
picture::Spacing spacing_of(const Options& options) {
  return {.gutter = options.gutter_px,
          .frame = options.frame_px,
          .scale = options.scale,
          .view_width = options.view_width};
}

// Pictures are drawn on the CPU, so that their bytes do not depend on the device.
Array seen_from_host(const Array& x) { return detail::snapshot(x).to(Device::cpu()); }

// `values` as a column that broadcasts over (C, H, W).
Array per_channel(const OptionalArray& values, double fallback, const char* name,
                  int64_t channels) {
  const Array list = values.has_value() ? values.array(float64) : full(channels, fallback, float64);
  if (list.shape() != Shape{channels}) {
    throw ShapeError(message("{} needs a value for each of {} channels, got shape {}", name,
                             channels, list.shape()));
  }
  return seen_from_host(list).reshape({channels, 1, 1});
}

bool has_suffix(const Output& file, std::string_view suffix) {
  const auto* path = std::get_if<std::string>(&detail::place_of(file));
  return path != nullptr && path->ends_with(suffix);
}

// `suffixes` is what the caller would have taken.
void check_takes_png(const Output& file, std::string_view suffixes) {
  const auto* path = std::get_if<std::string>(&detail::place_of(file));
  if (path != nullptr && !has_suffix(file, ".png")) {
    throw ValueError(message("the path must end in {}, got {:?}", suffixes, *path));
  }
}

void write(const Output& file, std::string_view content) {
  io::write_output(file, std::ssize(content),
                   [&](const io::Sink& sink) { sink(io::as_bytes(content)); });
}

}  // namespace

void Picture::save(const Output& file) const {
  const OpScope scope("save");
  check_takes_png(file, ".png");
  write(file, picture::encode_png(pixels_.span<uint8_t>(), width(), height(), pixels_.shape(2)));
}

void Plot::save(const Output& file) const {
  const OpScope scope("save");
  if (has_suffix(file, ".svg")) return write(file, svg_);
  check_takes_png(file, ".svg or .png");
  write(file, picture::render_png(svg_));
}

Picture rgb(const ArrayLike& a, const RgbOptions& options) {
  const OpScope scope("rgb");
  const ScopedContext host({.device = Device::cpu()});
  const Array images = channels_first(a.array(), options.channels_last);
  const int64_t channels = images.shape(-3);
  if (channels != 3 && channels != 4) {
    throw ShapeError(
        message("needs 3 or 4 channels, got {}; see channels_last, or use chans", channels));
  }
  const picture::Tiling tiling(detail::sub_shape(images.shape(), 0, images.ndim() - 3),
                               images.shape(-1), images.shape(-2), spacing_of(options));
  Array x = seen_from_host(images);
  if (options.mean.has_value() || options.std.has_value()) {
    x = x * per_channel(options.std, 1, "std", channels) +
        per_channel(options.mean, 0, "mean", channels);
  }
  return Picture(picture::unpack(tiling.arrange(picture::true_colors(x)), channels));
}

Picture chans(const ArrayLike& a, const ChansOptions& options) {
  const OpScope scope("chans");
  const ScopedContext host({.device = Device::cpu()});
  const Array given = a.array();
  const Array images = given.ndim() == 2 && given.size() > 0
                           ? prim::insert_axis(given, 0)
                           : channels_first(given, options.channels_last);
  const picture::Tiling tiling(detail::sub_shape(images.shape(), 0, images.ndim() - 2),
                               images.shape(-1), images.shape(-2), spacing_of(options));
  const picture::Palette palette = {.stops = picture::parse_color_map(options.cmap),
                                    .below = picture::parse_color(options.cm_below),
                                    .above = picture::parse_color(options.cm_above),
                                    .negative_infinity = picture::parse_color(options.cm_ninf),
                                    .positive_infinity = picture::parse_color(options.cm_pinf),
                                    .nan = picture::parse_color(options.cm_nan)};
  const Array colors = picture::false_colors(seen_from_host(images), palette);
  return Picture(picture::unpack(tiling.arrange(colors), 3));
}

Plot plt(const ArrayLike& a, const PltOptions& options) {
  const OpScope scope("plt");
  const ScopedContext host({.device = Device::cpu()});
  picture::check_option("width", options.width, kLeastPlotSide);
  picture::check_option("height", options.height, kLeastPlotSide);
  picture::check_size(options.width.value, options.height.value);
  const picture::Distribution distribution =
      picture::distribution_of(a.array(), options.center, options.max_s, options.plt0);
  return Plot(options.width, options.height,
              picture::draw_plot(distribution, options.width, options.height));
}

}  // namespace weft
