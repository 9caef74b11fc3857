#pragma once

#include <string_view>
#include <vector>

#include "weft/io/table/rows.h"
#include "weft/io/text_options.h"

namespace weft::detail::io {

// The top of a table under one delimiter: any titles, one header, a row of units, and then data.
struct Head {
  Dialect dialect;
  std::string_view body;             // What `skiprows` leaves of the text.
  std::string_view data = {};        // From the first row of data on.
  const char* last_title = nullptr;  // The last row of text that was passed over.
  // Which columns have text above the data. Empty unless some row there is as wide as the data.
  std::vector<bool> is_named = {};

  bool has_only_titles() const { return last_title != nullptr && is_named.empty(); }
};

Head find_head(std::string_view text, std::string_view body, std::string_view delimiter,
               const LoadtxtOptions& options);

}  // namespace weft::detail::io
