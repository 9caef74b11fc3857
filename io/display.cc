#include "weft/io/display.h"

#include <limits>
#include <mutex>

#include "weft/array/base/op_scope.h"
#include "weft/array/base/process_mutex.h"
#include "weft/array/types/message.h"

namespace weft {
namespace {

constexpr int kMaxPrecision = 100;
constexpr int kMaxIndent = 100;
constexpr int kMaxInt = std::numeric_limits<int>::max();

constinit Display process_display;  // Guarded by `display_mutex`.
constinit thread_local const ScopedDisplay* innermost_scope = nullptr;

std::mutex& display_mutex() { return detail::process_mutex<Display>(); }

template <class Field>
void change(Field& field, std::optional<Int> value, const char* name, int64_t low, int64_t high) {
  if (!value) return;
  if (value->value < low || value->value > high) {
    throw ValueError(
        detail::message("{} must be from {} to {}, got {}", name, low, high, value->value));
  }
  field = static_cast<Field>(value->value);
}

Display changed(Display display, const DisplayOptions& options) {
  change(display.precision, options.precision, "precision", 0, kMaxPrecision);
  change(display.threshold_min, options.threshold_min, "threshold_min", -kMaxInt, kMaxInt);
  change(display.threshold_max, options.threshold_max, "threshold_max", -kMaxInt, kMaxInt);
  if (options.sci_mode.is_set) display.sci_mode = options.sci_mode.value;
  display.color = options.color.value_or(display.color);
  display.auto_realize = options.auto_realize.value_or(display.auto_realize);
  change(display.indent, options.indent, "indent", 0, kMaxIndent);
  change(display.deeper_width, options.deeper_width, "deeper_width", 0, kMaxInt);
  change(display.plt_seed, options.plt_seed, "plt_seed", 0, std::numeric_limits<int64_t>::max());
  return display;
}

}  // namespace

Display get_display() {
  const std::lock_guard lock(display_mutex());
  return innermost_scope != nullptr ? innermost_scope->applied_to(process_display)
                                    : process_display;
}

void set_display(const DisplayOptions& options) {
  const detail::OpScope scope("set_display");
  const std::lock_guard lock(display_mutex());
  process_display = changed(process_display, options);
}

void reset_display() {
  const std::lock_guard lock(display_mutex());
  process_display = Display();
}

ScopedDisplay::ScopedDisplay(const DisplayOptions& options)
    : options_(options), outer_(innermost_scope) {
  const detail::OpScope scope("ScopedDisplay");
  changed(Display(), options);  // Refuses bad options here, rather than at their first use.
  innermost_scope = this;
}

ScopedDisplay::~ScopedDisplay() { innermost_scope = outer_; }

Display ScopedDisplay::applied_to(const Display& process) const {
  return changed(outer_ != nullptr ? outer_->applied_to(process) : process, options_);
}

}  // namespace weft
