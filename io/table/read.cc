#include "weft/io/table/read.h"

#include "weft/io/bytes/input.h"
#include "weft/io/bytes/limit.h"
#include "weft/io/table/cells.h"
#include "weft/io/table/layout.h"
#include "weft/io/table/parse.h"
#include "weft/io/table/source.h"
#include "weft/system/fault.h"
#include "weft/system/unicode.h"

namespace weft::detail::io {
namespace {

Table read_as(const TableLayout& layout, const LoadtxtOptions& options) {
  try {
    return {parse_table(layout, options), layout.guesses};
  } catch (const Fault& fault) {
    // A row below the sample may show that tabs only align the columns.
    if (layout.is_provisional)
      return read_as(find_layout(layout.text, options, INT64_MAX), options);
    const std::string& delimiter = layout.dialect.delimiter;
    const bool outranked_commas = !options.delimiter && !delimiter.empty() && delimiter != "," &&
                                  contains(first_line(layout.data), ",");
    if (!outranked_commas) throw;
    fail("{} (cells were split at {}; delimiter changes that)", fault.what(), quote(delimiter));
  }
}

}  // namespace

Table read_table(const Input& input, const LoadtxtOptions& options) {
  check_options(options);
  return blaming(name_of(input), [&]() -> Table {
    const IsEnough is_enough = [&](std::string_view lines) {
      return holds_max_rows(lines, options);
    };
    const SourceText source =
        read_text(input, byte_limit(options.max_bytes), options.max_rows ? is_enough : nullptr);
    return read_as(find_layout(source.text, options), options);
  });
}

Array arrange_axes(const Array& table, const LoadtxtOptions& options) {
  Shape shape;
  for (const int64_t extent : table.shape()) {
    if (extent != 1 || options.ndmin == 2) shape.push_back(extent);
  }
  if (shape.size() < options.ndmin) shape.push_back(1);
  return options.unpack ? table.reshape(shape).T() : table.reshape(shape);
}

}  // namespace weft::detail::io
