#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "weft/io/table/rows.h"
#include "weft/io/text_options.h"

namespace weft::detail::io {

// Where the numbers of a table are, and how they are written.
struct TableLayout {
  std::string_view text;  // All of it, for counting lines.
  std::string_view body;  // What `skiprows` leaves of it.
  Dialect dialect;
  std::string_view data = {};  // From the first row of data to the last that is read.
  bool is_complete = false;    // Whether `max_rows` ends the data, whatever lines follow the text.
  const char* last_title = nullptr;           // The last row of text that was passed over.
  std::vector<std::string_view> header = {};  // Empty unless it is as wide as the first row.
  std::vector<std::string_view> first_row = {};
  std::vector<int64_t> columns = {};  // The cells to read, as in `usecols`.
  char decimal = '.';
};

inline bool reads_strings(const LoadtxtOptions& options) {
  return options.dtype && (options.dtype->kind() == 'U' || options.dtype->kind() == 'S');
}

// A layout as far as `first_row`, below any titles, one header and a row of units. It has no data
// unless that starts by `last_start`.
TableLayout find_data(std::string_view text, std::string_view body, const char* last_start,
                      std::string_view delimiter, const LoadtxtOptions& options);

// Fills in the rest, and returns the layout's guesses. A Fault if it might drop or add a row.
std::vector<std::string> complete(TableLayout& layout, const LoadtxtOptions& options);

// The cells that `usecols` asks for, which `complete` sets `columns` to.
std::vector<int64_t> choose_columns(const TableLayout& layout, const Axes& usecols);

// Whether `holds` is true of every row of data, other than one of mere separators.
bool all_rows(const TableLayout& layout, const auto& holds) {
  for (Rows rows(layout.data, layout.dialect); rows.next_filled();) {
    if (!holds(rows.cells())) return false;
  }
  return true;
}

std::string name_of_delimiter(std::string_view delimiter);

}  // namespace weft::detail::io
