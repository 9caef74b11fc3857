#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "weft/io/table/rows.h"
#include "weft/io/table/separator.h"
#include "weft/io/text_options.h"

namespace weft::detail::io {

// Where the numbers of a table are, and how they are written.
struct TableLayout {
  std::string_view text;  // All of it, for counting lines.
  std::string_view data;  // From the first row to read to the last.
  Dialect dialect;
  Match match = Match::nothing;
  char decimal = '.';
  bool has_final_separator = false;  // Whether each row's last cell is empty and to be ignored.
  bool is_complete = false;  // Whether `max_rows` ends the data, whatever lines follow the text.
  std::vector<std::string> guesses;  // Each a phrase for the user.

  // Counted from 1. `position` must not be the end of the text.
  int64_t line_at(const char* position) const { return count_lines({text.data(), position + 1}); }
};

// Throws a ValueError for options that no text could satisfy.
void check_options(const LoadtxtOptions& options);

// Guesses what the options and the split leave open. A Fault if a row may or may not be data.
TableLayout lay_out(std::string_view text, const Split& split, const LoadtxtOptions& options);

// Whether `lines`, which start a text, hold all the rows that `max_rows` asks for.
bool holds_max_rows(std::string_view lines, const LoadtxtOptions& options);

}  // namespace weft::detail::io
