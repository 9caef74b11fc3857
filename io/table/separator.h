#pragma once

#include <string_view>

#include "weft/io/table/layout.h"

namespace weft::detail::io {

// Decides from the first rows what separates cells, and starts the layout with that. A Fault if
// they could be meant in two ways.
TableLayout choose_separator(std::string_view text, const LoadtxtOptions& options);

}  // namespace weft::detail::io
