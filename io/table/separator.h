#pragma once

#include <string_view>
#include <vector>

#include "weft/io/table/layout.h"
#include "weft/io/table/read.h"

namespace weft::detail::io {

// The way in which the text is split, and then the other ways in which it might be.
std::vector<TableLayout> possible_layouts(std::string_view text, const LoadtxtOptions& options);

// Reads by the first of them. A Fault if another has as good a claim and reads other numbers.
Table parse_text(std::string_view text, const LoadtxtOptions& options);

}  // namespace weft::detail::io
