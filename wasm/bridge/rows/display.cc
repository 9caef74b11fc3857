// Summaries and pictures.

#include "weft/io/pictures.h"
#include "weft/io/summary.h"
#include "weft/io/summary_line.h"
#include "weft/ops/registry/row.h"
#include "weft/wasm/bridge/records.h"

namespace weft::detail::registry {

template <>
struct Reader<SciModeChange> {
  static SciModeChange read(const Value& value) { return Reader<std::optional<bool>>::read(value); }
};

namespace {

using Given = OneOf<kRecord>;

constexpr auto kSetDisplay = [](const Given& given) {
  DisplayOptions options;
  OptionReader("set_display", given)
      .take("precision", options.precision)
      .take("threshold_min", options.threshold_min)
      .take("threshold_max", options.threshold_max)
      .take("sci_mode", options.sci_mode)
      .take("color", options.color)
      .take("auto_realize", options.auto_realize)
      .take("indent", options.indent)
      .take("deeper_width", options.deeper_width)
      .take("plt_seed", options.plt_seed)
      .finish();
  set_display(options);
};

void finish_with_tiling(OptionReader& reader, auto& options) {
  reader.take("channels_last", options.channels_last)
      .take("gutter_px", options.gutter_px)
      .take("frame_px", options.frame_px)
      .take("scale", options.scale)
      .take("view_width", options.view_width)
      .finish();
}

constexpr auto kRgb = [](const ArrayLike& a, const Given& given) {
  RgbOptions options;
  OptionReader reader("rgb", given);
  finish_with_tiling(reader.take("mean", options.mean).take("std", options.std), options);
  return rgb(a, options).pixels();
};

constexpr auto kChans = [](const ArrayLike& a, const Given& given) {
  ChansOptions options;
  OptionReader reader("chans", given);
  reader.take("cmap", options.cmap)
      .take("cm_below", options.cm_below)
      .take("cm_above", options.cm_above)
      .take("cm_ninf", options.cm_ninf)
      .take("cm_pinf", options.cm_pinf)
      .take("cm_nan", options.cm_nan);
  finish_with_tiling(reader, options);
  return chans(a, options).pixels();
};

constexpr auto kPlt = [](const ArrayLike& a, const Given& given) {
  PltOptions options;
  OptionReader("plt", given)
      .take("center", options.center)
      .take("max_s", options.max_s)
      .take("plt0", options.plt0)
      .take("width", options.width)
      .take("height", options.height)
      .finish();
  return std::string(plt(a, options).svg());
};

constexpr auto kSummaryFrom = [](const ArrayLike& a, const ArrayLike& values) {
  return summary_line(a.array(), values.array(), get_display());
};

constexpr auto kHeading = [](const ArrayLike& a) {
  return deferred_slice_line(a.array(), a.array().shape());
};

const Rows kRows([] {
  add_row("summary", summary, {"a"});
  add_row("plain", plain, {"a"});
  add_row("verbose", verbose, {"a"});
  add_row("deeper", deeper, {"a", {"depth", 1}});
  add_row("js.summary_from", kSummaryFrom, {"a", "values"});
  add_row("js.heading", kHeading, {"a"});
  add_row("reset_display", [] { reset_display(); });
  add_row("js.set_display", kSetDisplay, {"options"});
  add_row("js.rgb", kRgb, {"a", "options"});
  add_row("js.chans", kChans, {"a", "options"});
  add_row("js.plt", kPlt, {"a", "options"});
});

}  // namespace
}  // namespace weft::detail::registry
