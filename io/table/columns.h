#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "weft/array/array.h"
#include "weft/io/endpoints.h"

// CSV whose cells are not all numbers of one dtype.
namespace weft::detail::io {

// Someone else's text as a CSV cell: in quotes, and behind a ' if a spreadsheet would otherwise
// run it as a formula.
std::string quote_csv_cell(std::string_view text);

// Makes a cell of someone else's text.
using QuoteCell = std::function<std::string(std::string_view)>;

// Writes a matrix that does not hold records, with no header.
void write_matrix(const Output& output, const Array& matrix, const QuoteCell& quote_cell);

// Writes vectors of one length as columns under their keys. Records get a column for each value
// in them, under a name such as `key.field[1]`, from which an empty key is left out.
void write_columns(const Output& output, const std::map<std::string, Array>& vectors,
                   const QuoteCell& quote_cell);

}  // namespace weft::detail::io
