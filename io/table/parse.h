#pragma once

#include "weft/array/array.h"
#include "weft/io/table/layout.h"

namespace weft::detail::io {

// The numbers or strings of a table, as a CPU array with two axes. The first bad row is a Fault.
Array parse_table(const TableLayout& layout, const LoadtxtOptions& options);

}  // namespace weft::detail::io
