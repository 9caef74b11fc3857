#include "weft/tools/cli/csv.h"

#include <iostream>

#include "weft/array/types/message.h"
#include "weft/array/types/type_table.h"
#include "weft/io/table/columns.h"
#include "weft/io/table/write.h"
#include "weft/tools/cli/terminal.h"

namespace weft::detail::cli {
namespace {

bool holds_records(const Array& array) { return describe(array.dtype()).is_record; }

void write_array(const Output& output, const Array& array, const io::QuoteCell& quote_cell) {
  if (array.ndim() > (holds_records(array) ? 1 : 2)) {
    throw ShapeError(message("CSV has two axes, but the array has shape {}{}", array.shape(),
                             holds_records(array) ? " and fields" : ""));
  }
  if (holds_records(array)) return io::write_columns(output, {{"", array.reshape(-1)}}, quote_cell);
  const Array table = array.ndim() == 2 ? array : array.reshape({array.size(), 1});
  if (is_opaque(table.dtype())) return io::write_matrix(output, table, quote_cell);
  if (!is_float(table.dtype())) {
    return io::write_table(output, table, {.fmt = "%d", .delimiter = ","});
  }
  // The shortest text of a narrow float would be another number when read as a float64.
  io::write_table(output, table.astype(float64), {.fmt = "%s", .delimiter = ","});
}

void write_vectors(const Output& output, const ArrayMap& arrays, const io::QuoteCell& quote_cell) {
  for (const auto& [key, array] : arrays) {
    if (array.ndim() != 1 || array.shape() != arrays.begin()->second.shape()) {
      throw ShapeError(
          message("columns must be vectors of one length, but '{}' has shape {}; choose one array "
                  "with --key",
                  key, array.shape()));
    }
  }
  io::write_columns(output, arrays, quote_cell);
}

}  // namespace

void write_csv(const std::string& path, const ArrayMap& arrays) {
  if (arrays.empty()) throw ValueError("there is no array to write");
  const bool is_standard = path == kStandardStream;
  const Output output = is_standard ? Output(std::cout) : Output(path);
  const auto quote_cell = [escapes = is_standard && prints_to_terminal()](std::string_view text) {
    return escapes ? io::quote_csv_cell(printable(text)) : io::quote_csv_cell(text);
  };
  if (arrays.size() == 1) {
    write_array(output, arrays.begin()->second, quote_cell);
  } else {
    write_vectors(output, arrays, quote_cell);
  }
}

}  // namespace weft::detail::cli
