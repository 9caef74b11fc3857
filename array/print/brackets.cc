#include "weft/array/print/brackets.h"

#include <string_view>
#include <utility>

#include "weft/array/base/utf8.h"

namespace weft::detail {
namespace {

constexpr int64_t kMostShownInFull = 1000;
constexpr std::string_view kGap = "...";

class Arrangement {
 public:
  Arrangement(std::span<const std::string> words, const Shape& shape, int64_t line_width)
      : next_word_(words.begin()), shape_(shape), line_width_(line_width) {
    add_axis(0);
  }

  std::string text() && { return std::move(text_); }

 private:
  void add_axis(int axis) {
    const bool abridged = is_abridged(shape_, axis);
    const int64_t entries = abridged ? 2 * kEdgeItems + 1 : shape_[axis];
    const int inner_axes = shape_.size() - 1 - axis;
    text_ += '[';
    for (int64_t entry = 0; entry < entries; ++entry) {
      const bool is_gap = abridged && entry == kEdgeItems;
      if (inner_axes == 0) {
        const std::string_view word = is_gap ? kGap : std::string_view(*next_word_++);
        if (entry > 0) separate_from(word);
        text_ += word;
        continue;
      }
      if (entry > 0) start_line(inner_axes, axis + 1);
      if (is_gap) {
        text_ += kGap;
      } else {
        add_axis(axis + 1);
      }
    }
    text_ += ']';
  }

  // Every line keeps room for all the closing brackets.
  void separate_from(std::string_view word) {
    text_ += ' ';
    const std::string_view line = std::string_view(text_).substr(line_start_);
    const size_t needed = count_characters(line) + count_characters(word) + shape_.size();
    if (std::cmp_less_equal(needed, line_width_)) return;
    text_.erase(text_.find_last_not_of(' ') + 1);
    start_line(1, shape_.size());
  }

  void start_line(int newlines, int indent) {
    line_start_ = text_.append(newlines, '\n').size();
    text_.append(indent, ' ');
  }

  std::span<const std::string>::iterator next_word_;
  const Shape& shape_;
  int64_t line_width_;
  std::string text_;
  size_t line_start_ = 0;
};

}  // namespace

bool is_abridged(const Shape& shape, int axis) {
  return shape[axis] > 2 * kEdgeItems && element_count(shape) > kMostShownInFull;
}

std::string arrange_in_brackets(std::span<const std::string> words, const Shape& shape,
                                int64_t line_width) {
  return Arrangement(words, shape, line_width).text();
}

}  // namespace weft::detail
