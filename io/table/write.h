#pragma once

#include <string>
#include <string_view>

#include "weft/array/array.h"
#include "weft/io/endpoints.h"
#include "weft/io/text_options.h"

namespace weft::detail::io {

// `savetxt` of an array with two axes. Any error but the output's own comes before the first byte.
void write_table(const Output& output, const Array& table, const SavetxtOptions& options);

// Someone else's text as a CSV cell: in quotes, and behind a ' if a spreadsheet would otherwise
// run it as a formula.
std::string quote_csv_cell(std::string_view text);

}  // namespace weft::detail::io
