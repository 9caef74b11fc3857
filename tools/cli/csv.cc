#include "weft/tools/cli/csv.h"

#include <iostream>

#include "weft/array/core/message.h"
#include "weft/io/table/write.h"
#include "weft/ops/logic/equality.h"
#include "weft/ops/manipulation/join.h"
#include "weft/tools/cli/terminal.h"

namespace weft::detail::cli {
namespace {

// The shortest text of a narrow float would be another number when read as a float64.
Array widened(const Array& array) {
  return is_float(array.dtype()) ? array.astype(float64) : array;
}

const char* conversion_for(const Array& array) { return is_float(array.dtype()) ? "%s" : "%d"; }

void write_array(const Output& output, const Array& array) {
  if (array.ndim() > 2) {
    throw ShapeError(message("CSV has two axes, but the array has shape {}", array.shape()));
  }
  const Array table = array.ndim() == 2 ? array : array.reshape({array.size(), 1});
  io::write_table(output, widened(table), {.fmt = conversion_for(array), .delimiter = ","});
}

void write_columns(const Output& output, const ArrayMap& arrays, bool is_terminal) {
  std::vector<Array> columns;
  std::vector<std::string> conversions;
  std::string header;
  for (const auto& [key, array] : arrays) {
    if (array.ndim() != 1 || array.shape() != arrays.begin()->second.shape()) {
      throw ShapeError(
          message("columns must be vectors of one length, but '{}' has shape {}; choose one array "
                  "with --key",
                  key, array.shape()));
    }
    columns.push_back(widened(array));
    conversions.emplace_back(conversion_for(array));
    header += (header.empty() ? "" : ",") + io::quote_csv_cell(is_terminal ? printable(key) : key);
  }
  const Array table = stack(columns, 1);
  for (const auto& [key, array] : arrays) {
    if (!array_equal(array.astype(table.dtype()).astype(array.dtype()), array,
                     {.equal_nan = true})) {
      throw ValueError(
          message("'{}' would be rounded to {}; choose one array with --key", key, table.dtype()));
    }
  }
  io::write_table(output, table,
                  {.fmt = conversions, .delimiter = ",", .header = header, .comments = ""});
}

}  // namespace

void write_csv(const std::string& path, const ArrayMap& arrays) {
  if (arrays.empty()) throw ValueError("there is no array to write");
  const ScopedContext widest({.precision = Precision::numpy});
  const bool is_standard = path == kStandardStream;
  const Output output = is_standard ? Output(std::cout) : Output(path);
  if (arrays.size() == 1) {
    write_array(output, arrays.begin()->second);
  } else {
    write_columns(output, arrays, is_standard && prints_to_terminal());
  }
}

}  // namespace weft::detail::cli
