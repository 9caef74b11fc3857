#include "weft/io/table/read.h"

#include "weft/io/bytes/input.h"
#include "weft/io/bytes/limit.h"
#include "weft/io/table/layout.h"
#include "weft/io/table/parse.h"
#include "weft/io/table/source.h"
#include "weft/system/fault.h"
#include "weft/system/unicode.h"

namespace weft::detail::io {
namespace {

// Whether commas might have been meant, though another separator in the first row outranked them.
bool passes_over_commas(const TableLayout& layout) {
  const std::string& delimiter = layout.dialect.delimiter;
  const std::string_view line = layout.data.substr(0, layout.data.find_first_of("\r\n"));
  return !delimiter.empty() && delimiter != "," && line.find(',') != std::string_view::npos;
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
    const std::vector<TableLayout> layouts = possible_layouts(source.text, options);
    for (auto layout = layouts.begin();; ++layout) {
      try {
        return {parse_table(*layout, options), layout->guesses};
      } catch (const Fault& fault) {
        if (layout + 1 != layouts.end()) continue;
        if (options.delimiter || !passes_over_commas(*layout)) throw;
        fail("{} (cells were split at {}; delimiter changes that)", fault.what(),
             quote(layout->dialect.delimiter));
      }
    }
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
