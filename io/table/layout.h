#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "weft/io/table/head.h"

namespace weft::detail::io {

// Where the numbers of a table are, and how they are written. `data` ends with the last to read.
struct TableLayout : Head {
  std::string_view text = {};  // All of it, for counting lines.
  std::vector<std::string_view> first_row = {};
  std::vector<int64_t> columns = {};  // The cells to read, as in `usecols`.
  char decimal = '.';
  // Whether white space reads the first row as tabs do, and so may split a row that tabs do not.
  bool may_be_spaced = false;
  bool is_complete = false;  // Whether `max_rows` ends the data, whatever lines follow the text.
  std::vector<std::string> guesses = {};  // Each a phrase for the user.
};

// Guesses what the options leave open. A Fault if the text could be meant in two ways.
TableLayout lay_out(std::string_view text, const LoadtxtOptions& options);

}  // namespace weft::detail::io
