#pragma once

#include <optional>
#include <string_view>

#include "weft/array/array.h"

namespace weft {

// Each option belongs to some modes, and is an error with the others. Those that are arrays
// broadcast to a pair for each axis, as `pad_width` does.
struct PadOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray stat_length = none;      // How many elements a statistic covers; by default, all.
  OptionalArray constant_values = none;  // For "constant"; by default, 0.
  OptionalArray end_values = none;       // Where "linear_ramp" ends; by default, 0.
  // For "reflect" and "symmetric": "even", the default, or "odd" to mirror the values too.
  std::optional<std::string_view> reflect_type = none;
};

// `array` with margins of `pad_width`: `n`, `{before, after}`, or such a pair for each axis. They
// hold what `mode` says: "constant", "edge", "linear_ramp", "reflect", "symmetric", "wrap",
// "empty", or one of the statistics "maximum", "minimum", "mean" and "median".
template <class = void>
Array pad(const ArrayLike& array, const ArrayLike& pad_width, std::string_view mode = "constant",
          const PadOptions& options = {});

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/generation/generated/pad.inc"  // IWYU pragma: export
