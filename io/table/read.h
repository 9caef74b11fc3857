#pragma once

#include <string>
#include <vector>

#include "weft/array/array.h"
#include "weft/io/endpoints.h"
#include "weft/io/text_options.h"

namespace weft::detail::io {

struct Table {
  Array values;  // Rows by columns, on the CPU. There may be no rows.
  // What was assumed beyond NumPy's defaults, each with the option that overrides it:
  // "cells are separated by commas (delimiter)".
  std::vector<std::string> guesses;
};

// `loadtxt` before it applies `ndmin` and `unpack`.
Table read_table(const Input& input, const LoadtxtOptions& options);

// Applies those two to the values of a table.
Array arrange_axes(const Array& table, const LoadtxtOptions& options);

}  // namespace weft::detail::io
