#pragma once

#include <string_view>
#include <vector>

#include "weft/io/table/layout.h"
#include "weft/io/table/read.h"

namespace weft::detail::io {

// The ways in which the text might be split, the likeliest first. There is at least one.
std::vector<TableLayout> possible_layouts(std::string_view text, const LoadtxtOptions& options);

// Reads by the first of them that fits every row. A Fault if another would read other numbers.
Table parse_text(std::string_view text, const LoadtxtOptions& options);

}  // namespace weft::detail::io
