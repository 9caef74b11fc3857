#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weft/io/table/rows.h"
#include "weft/io/text_options.h"

namespace weft::detail::io {

// Where the numbers of a table are, and how they are written.
struct TableLayout {
  std::string_view text;  // All of it, for counting lines.
  std::string_view data;  // From the first row to read to the last.
  Dialect dialect;
  char decimal = '.';
  bool has_final_separator = false;  // Whether each row's last cell is empty and to be ignored.
  bool is_complete = false;  // Whether `max_rows` ends the data, whatever lines follow the text.
  std::vector<std::string> guesses;  // Each a phrase for the user.

  // Counted from 1. `position` must not be the end of the text.
  int64_t line_at(const char* position) const { return count_lines({text.data(), position + 1}); }
};

// Throws a ValueError for options that no text could satisfy.
void check_options(const LoadtxtOptions& options);

// The one or two ways in which the text could be meant. The first that reads is right, and if none
// does, the last has the error to report.
std::vector<TableLayout> possible_layouts(std::string_view text, const LoadtxtOptions& options);

// Whether `lines`, which start a text, hold all the rows that `max_rows` asks for.
bool holds_max_rows(std::string_view lines, const LoadtxtOptions& options);

// Where an entry of `usecols` lies in a row of `count` cells, if it does.
inline std::optional<int64_t> locate_column(int64_t column, int64_t count) {
  if (column < -count || column >= count) return std::nullopt;
  return column < 0 ? column + count : column;
}

}  // namespace weft::detail::io
