#pragma once

#include <cstdint>
#include <optional>

#include "weft/array/parameters.h"

namespace weft {
namespace detail {

// A change to `sci_mode`. An optional would not do, since `none` is one of its three settings.
struct SciModeChange {
  SciModeChange() = default;
  SciModeChange(bool forced) : is_set(true), value(forced) {}
  SciModeChange(std::nullopt_t) : is_set(true) {}
  SciModeChange(std::optional<bool> mode) : is_set(true), value(mode) {}

  bool is_set = false;
  std::optional<bool> value;
};

}  // namespace detail

// How summaries look.
struct Display {
  int precision = 3;  // Digits after the point, from 0 to 100.
  // A float below 10^threshold_min or above 10^threshold_max in magnitude gets an exponent,
  int threshold_min = -4;
  int threshold_max = 3;
  std::optional<bool> sci_mode = none;  // unless this says always or never.
  bool color = false;                   // Whether to use ANSI escapes.
  bool auto_realize = true;             // Whether a summary computes a deferred array.
  int indent = 2;                       // Spaces for each level of `deeper`, from 0 to 100.
  int deeper_width = 9;                 // The most slices that `deeper` shows of one parent.
  int64_t plt_seed = 42;                // Chooses the sample that `plt` draws; not negative.
};

// Changes to the display. A field that is not named keeps its value. One that is out of range is a
// ValueError, and then nothing changes.
struct DisplayOptions {
  KeywordsOnly _ = KeywordsOnly();
  std::optional<Int> precision = none;
  std::optional<Int> threshold_min = none;
  std::optional<Int> threshold_max = none;
  detail::SciModeChange sci_mode = {};  // true, false, or `none` for the thresholds to decide.
  std::optional<bool> color = none;
  std::optional<bool> auto_realize = none;
  std::optional<Int> indent = none;
  std::optional<Int> deeper_width = none;
  std::optional<Int> plt_seed = none;
};

// What a call from this thread would use now.
Display get_display();

// These change the display of the whole process. A ScopedDisplay still wins while it lives.
void set_display(const DisplayOptions& options);
void reset_display();

// Changes the display of this thread until the end of the scope.
class ScopedDisplay {
 public:
  explicit ScopedDisplay(const DisplayOptions& options);
  ScopedDisplay(const ScopedDisplay&) = delete;
  ScopedDisplay& operator=(const ScopedDisplay&) = delete;
  ~ScopedDisplay();

 private:
  friend Display get_display();

  Display applied_to(const Display& process) const;

  DisplayOptions options_;
  const ScopedDisplay* outer_;
};

}  // namespace weft
