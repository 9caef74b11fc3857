#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weft::detail::io {

// Lines end with LF, CRLF or CR.
constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }

// The start of the line after the one that `position` is in, or `end`.
inline const char* next_line(const char* position, const char* end) {
  while (position != end && !is_line_end(*position)) ++position;
  if (position == end) return end;
  return position + (std::string_view(position, end).starts_with("\r\n") ? 2 : 1);
}

inline const char* end_of(std::string_view text) { return text.data() + text.size(); }

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool is_one_character(std::string_view text);

// These two come with their line end.
inline std::string_view first_line(std::string_view text) {
  return {text.data(), next_line(text.data(), end_of(text))};
}

inline std::string_view last_line(std::string_view text) {
  const size_t ending = text.ends_with("\r\n") ? 2 : 1;
  return text.substr(text.substr(0, text.size() - ending).find_last_of("\r\n") + 1);
}

inline std::string_view skip_lines(std::string_view text, int64_t count) {
  for (; count > 0 && !text.empty(); --count) text.remove_prefix(first_line(text).size());
  return text;
}

// The last line need not be ended.
int64_t count_lines(std::string_view text);

// Counted from 1. `position` must not be the end of the text.
inline int64_t line_at(std::string_view text, const char* position) {
  return count_lines({text.data(), position + 1});
}

// The marks that divide text into cells.
struct Dialect {
  std::string delimiter;  // Empty for runs of white space.
  std::string quote;      // One byte or none.
  std::vector<std::string> comments;
  // Whether #N/A, #### and 1.#INF are cells although # starts a comment.
  bool errors_are_cells = false;
};

// Splits text into rows of cells, passing over blank lines and comments.
class Rows {
 public:
  // Both must outlive the object.
  Rows(std::string_view text, const Dialect& dialect);

  // Moves to the next row, if there is one.
  bool next();
  // Also passes over rows of mere separators.
  bool next_filled();

  // Without the spaces and quotes around them. There is at least one.
  std::span<const std::string_view> cells() const { return cells_; }

  bool is_quoted(size_t cell) const { return std::ranges::count(quoted_, cell) > 0; }

  bool is_filled() const { return !std::ranges::all_of(cells_, &std::string_view::empty); }

  // Whether some quote so far has found no partner, which more text might have held.
  bool has_open_quote() const { return has_open_quote_; }

  // Where the row starts, and where the line after it does.
  const char* start() const { return start_; }
  const char* position() const { return position_; }
  void seek(const char* line) { position_ = line; }

  // Passes over bytes that can only be a part of a cell.
  const char* skip_ordinary(const char* from) const {
    // Eight at a time, since a branch on the length of each cell would be as good as random.
    constexpr uint64_t kEachByte = 0x0101010101010101;
    while (end_ - from >= 8) {
      uint64_t word = 0;
      std::memcpy(&word, from, sizeof(word));
      // Each term sets the top bit of the first byte that it is after, and of none before it.
      const uint64_t low = word - (highest_mark_ + 1) * kEachByte;
      const uint64_t delimiters = (word ^ delimiter_ * kEachByte) - kEachByte;
      const uint64_t suspects = (word | low | delimiters) & 0x80 * kEachByte;
      from += std::countr_zero(suspects) / 8;
      if (suspects == 0) continue;
      if (is_special(*from)) return from;
      ++from;
    }
    while (from != end_ && !is_special(*from)) ++from;
    return from;
  }

  // Goes on to a delimiter, which must be one byte, or to a quote, a comment or the line's end.
  const char* skip_cell(const char* from) const {
    for (;; ++from) {
      from = skip_ordinary(from);
      if (from == end_ || *from == dialect_.delimiter[0] || is_line_end(*from)) return from;
      if (dialect_.quote.starts_with(*from) || at_row_end(from)) return from;
    }
  }

 private:
  std::string_view rest(const char* from) const { return {from, end_}; }
  bool is_special(char c) const { return is_special_[static_cast<uint8_t>(c)]; }
  bool at_delimiter(const char* at) const;
  bool at_row_end(const char* at) const;
  bool at_cell_end(const char* at) const;
  const char* end_of_hashed_cell(const char* first, const char* hash) const;
  const char* skip_padding(const char* from) const;
  const char* closing_quote(const char* opening);
  std::string_view take_cell();
  void split_line();

  const Dialect& dialect_;
  // Bytes that could be more than a part of a cell. All others are passed over at once.
  std::array<bool, 256> is_special_ = {};
  // Every special ASCII byte is the second of these, or at most the first.
  uint8_t highest_mark_ = ' ';
  uint8_t delimiter_ = 0;
  bool has_open_quote_ = false;
  const char* start_;
  const char* position_;
  const char* end_;
  std::vector<std::string_view> cells_;
  std::vector<size_t> quoted_;  // Which of them were between quotes.
};

}  // namespace weft::detail::io
