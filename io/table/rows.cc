#include "weft/io/table/rows.h"

#include <algorithm>
#include <utility>

#include "weft/io/table/cells.h"
#include "weft/system/unicode.h"

namespace weft::detail::io {
namespace {

// What Python counts as white space, apart from line ends.
constexpr std::string_view kAsciiSpaces = " \t\v\f\x1c\x1d\x1e\x1f";
constexpr std::string_view kUnicodeSpaces[] = {
    "\u0085", "\u1680", "\u2000", "\u2001", "\u2002", "\u2003", "\u2004", "\u2005",
    "\u2006", "\u2008", "\u2009", "\u200a", "\u2028", "\u2029", "\u205f", "\u3000"};
// These pad a cell but never end one, since spreadsheets put them between thousands.
constexpr std::string_view kNoBreakSpaces[] = {"\u00a0", "\u2007", "\u202f"};

// The length of the space that starts `text`, which is not empty, or 0.
size_t space_length(std::string_view text) {
  if (static_cast<uint8_t>(text[0]) >= 0x80) {
    return prefix_length(text, kUnicodeSpaces) + prefix_length(text, kNoBreakSpaces);
  }
  return std::ranges::find(kAsciiSpaces, text[0]) != kAsciiSpaces.end() ? 1 : 0;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && space_length(text) > 0) text.remove_prefix(space_length(text));
  // A space takes up to three bytes.
  for (size_t length = 1; length <= std::min<size_t>(3, text.size()); ++length) {
    if (space_length(text.substr(text.size() - length)) == length) {
      text.remove_suffix(std::exchange(length, 0));
    }
  }
  return text;
}

}  // namespace

bool is_one_character(std::string_view text) {
  const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  return is_utf8(text) && std::ranges::count_if(text, starts_character) == 1;
}

int64_t count_lines(std::string_view text) {
  if (text.empty()) return 0;
  int64_t count = 1;
  // Short runs with a narrow count, which vectorise well.
  constexpr size_t kRun = 224;
  for (size_t begin = 0; begin + 1 < text.size(); begin += kRun) {
    const size_t end = std::min(begin + kRun, text.size() - 1);
    uint8_t ends = 0;
    for (size_t i = begin; i < end; ++i) {
      const bool is_lone_return = (text[i] == '\r') > (text[i + 1] == '\n');
      ends += static_cast<uint8_t>((text[i] == '\n') + is_lone_return);
    }
    count += ends;
  }
  return count;
}

Rows::Rows(std::string_view text, const Dialect& dialect)
    : dialect_(dialect), start_(text.data()), position_(start_), end_(start_ + text.size()) {
  const auto mark = [&](std::string_view word) {
    const uint8_t first = word.empty() ? 0 : word[0];
    is_special_[first] = true;
    return first < 0x80 ? first : uint8_t{0};
  };
  std::fill_n(is_special_.begin(), ' ' + 1, true);
  std::fill(is_special_.begin() + 0x80, is_special_.end(), true);
  delimiter_ = mark(dialect.delimiter);
  highest_mark_ = std::max(highest_mark_, mark(dialect.quote));
  for (const std::string& comment : dialect.comments) {
    highest_mark_ = std::max(highest_mark_, mark(comment));
  }
}

bool Rows::next() {
  cells_.clear();
  quoted_.clear();
  while (cells_.empty() && position_ != end_) split_line();
  return !cells_.empty();
}

bool Rows::next_filled() {
  while (next()) {
    if (is_filled()) return true;
  }
  return false;
}

bool Rows::at_delimiter(const char* at) const {
  const std::string& delimiter = dialect_.delimiter;
  if (at == end_) return false;
  if (delimiter.empty()) {
    return space_length(rest(at)) > 0 && prefix_length(rest(at), kNoBreakSpaces) == 0;
  }
  return *at == delimiter[0] && (delimiter.size() == 1 || rest(at).starts_with(delimiter));
}

bool Rows::at_row_end(const char* at) const {
  if (at == end_ || is_line_end(*at)) return true;
  if (!is_special(*at)) return false;
  return std::ranges::any_of(dialect_.comments,
                             [&](const std::string& mark) { return rest(at).starts_with(mark); });
}

bool Rows::at_cell_end(const char* at) const {
  if (at_delimiter(at)) return true;
  at = skip_padding(at);
  return at_delimiter(at) || at_row_end(at);
}

// The end of the cell that starts at `first`, if the # at `hash` is a part of it. Otherwise null.
const char* Rows::end_of_hashed_cell(const char* first, const char* hash) const {
  if (!dialect_.errors_are_cells || !rest(hash).starts_with('#')) return nullptr;
  const char* last = hash;
  while (last != end_ && static_cast<uint8_t>(*last) > ' ' && !at_delimiter(last)) ++last;
  const std::string_view cell(first, last);
  // A run of them starts a comment, unless it stands between cells or ends a row of them.
  const char* const next = skip_padding(last);
  const bool is_among_cells =
      at_delimiter(next) || (!cells_.empty() && (at_row_end(next) || is_data(rest(next))));
  const bool is_cell =
      is_overflow(cell) ? is_among_cells : is_missing_mark(cell) || is_old_non_finite(cell);
  return is_cell && at_cell_end(last) ? last : nullptr;
}

const char* Rows::skip_padding(const char* from) const {
  while (from != end_ && is_special(*from) && (dialect_.delimiter.empty() || !at_delimiter(from))) {
    const size_t length = space_length(rest(from));
    if (length == 0) break;
    from += length;
  }
  return from;
}

// Null for a stray quote, which must not swallow the rows below it.
const char* Rows::closing_quote(const char* opening) {
  const char* closing = std::find(opening + 1, end_, *opening);
  while (end_ - closing > 1 && closing[1] == *opening) {
    closing = std::find(closing + 2, end_, *opening);
  }
  has_open_quote_ |= closing == end_;
  if (closing == end_) return nullptr;
  return at_cell_end(closing + 1) || std::none_of(opening, closing, is_line_end) ? closing
                                                                                 : nullptr;
}

std::string_view Rows::take_cell() {
  const char* const first = position_;
  if (first != end_ && dialect_.quote.starts_with(*first)) {
    if (const char* closing = closing_quote(first)) {
      position_ = closing + 1;
      if (at_cell_end(position_)) {
        quoted_.push_back(cells_.size());
        return trim({first + 1, closing});
      }
    }
  }
  const char* next = skip_ordinary(position_);
  const char* const plain_end = next;
  while (!at_delimiter(next) && !at_row_end(next)) next = skip_ordinary(next + 1);
  const char* const hashed_end = end_of_hashed_cell(first, next);
  position_ = hashed_end ? hashed_end : next;
  return position_ == plain_end ? std::string_view(first, position_) : trim({first, position_});
}

void Rows::split_line() {
  start_ = position_;
  position_ = skip_padding(position_);
  const auto at_cell = [&] {
    return !at_row_end(position_) || end_of_hashed_cell(position_, position_);
  };
  for (bool has_cell = at_cell(); has_cell;) {
    cells_.push_back(take_cell());
    position_ = skip_padding(position_);
    has_cell = dialect_.delimiter.empty() ? at_cell() : at_delimiter(position_);
    if (has_cell) position_ = skip_padding(position_ + dialect_.delimiter.size());
  }
  position_ = next_line(position_, end_);
}

}  // namespace weft::detail::io
