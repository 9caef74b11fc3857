#include "weft/io/summary.h"

#include <algorithm>
#include <cstdint>

#include "weft/array/prim.h"
#include "weft/array/prim/snapshot.h"
#include "weft/array/print/print.h"
#include "weft/io/summary_line.h"

namespace weft {
namespace {

using detail::message;
using detail::OpScope;

constexpr int kMaxLines = 10'000;

// The text of `deeper`.
class Outline {
 public:
  Outline(const Array& array, int64_t depth)
      : levels_(static_cast<int>(std::min<int64_t>(depth, std::max(array.ndim() - 1, 0)))),
        array_(array),
        text_(detail::summary_line(array, display_)) {
    const bool stays_deferred =
        !display_.auto_realize && detail::pending_function(array) != nullptr;
    add_slices(stays_deferred ? std::optional<Array>() : detail::snapshot(array), 0);
    if (const LineCount rest = lines_in_full() - lines_; rest > 0) {
      text_ += message("\n... {} more line{}", rest, rest == 1 ? "" : "s");
    }
  }

  std::string text() && { return std::move(text_); }

 private:
  // Each of 63 levels may have almost 2^63 lines.
  using LineCount = __uint128_t;

  int64_t slices_shown(int axis) const {
    return std::min<int64_t>(array_.shape()[axis], display_.deeper_width);
  }
  bool leaves_slices_out(int axis) const { return slices_shown(axis) < array_.shape()[axis]; }

  LineCount lines_in_full() const {
    LineCount lines = 1;
    for (int axis = levels_ - 1; axis >= 0; --axis) {
      lines = 1 + slices_shown(axis) * lines + (leaves_slices_out(axis) ? 1 : 0);
    }
    return lines;
  }

  // `parent` is a slice that begins at `axis` of the whole array, or nothing if that is deferred.
  void add_slices(const std::optional<Array>& parent, int axis) {
    if (axis == levels_) return;
    const Shape shape = detail::sub_shape(array_.shape(), axis + 1, array_.ndim());
    for (int64_t i = 0; i < slices_shown(axis) && lines_ < kMaxLines; ++i) {
      const auto part = parent ? std::optional((*parent)(i)) : none;
      add_line(axis + 1, part ? detail::summary_line(*part, display_)
                              : detail::deferred_slice_line(array_, shape));
      add_slices(part, axis + 1);
    }
    if (leaves_slices_out(axis) && lines_ < kMaxLines) add_line(axis + 1, "...");
  }

  void add_line(int level, const std::string& line) {
    text_.append("\n").append(level * display_.indent, ' ').append(line);
    ++lines_;
  }

  const Display display_ = get_display();
  const int levels_;
  const Array& array_;
  std::string text_;
  int lines_ = 1;
};

std::string print_summary(const Array& array) { return summary(array); }

}  // namespace

std::string summary(const ArrayLike& a) {
  const OpScope scope("summary");
  return detail::summary_line(a.array(), get_display());
}

std::string plain(const ArrayLike& a) {
  const OpScope scope("plain");
  return detail::format_array(a.array());
}

std::string verbose(const ArrayLike& a) {
  const OpScope scope("verbose");
  const Array array = a.array();
  const std::string line = summary(array);  // First, while it can still tell what is pending.
  return plain(array) + "\n" + line;
}

std::string deeper(const ArrayLike& a, Int depth) {
  const OpScope scope("deeper");
  if (depth.value < 0) throw ValueError(message("depth must not be negative, got {}", depth.value));
  return Outline(a.array(), depth).text();
}

std::ostream& lovely(std::ostream& stream) {
  detail::set_stream_printer(stream, print_summary);
  return stream;
}

std::ostream& unlovely(std::ostream& stream) {
  detail::set_stream_printer(stream, nullptr);
  return stream;
}

void monkey_patch(bool enabled) { detail::set_process_printer(enabled ? print_summary : nullptr); }

}  // namespace weft
