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

Table parse_text(std::string_view text, const LoadtxtOptions& options) {
  const std::vector<Split> splits = possible_splits(text, options);
  for (auto split = splits.begin();; ++split) {
    try {
      const TableLayout layout = lay_out(text, *split, options);
      return {parse_table(layout, options), layout.guesses};
    } catch (const Fault& fault) {
      if (split + 1 != splits.end()) continue;
      const std::string& delimiter = split->head.dialect.delimiter;
      const std::string_view row = first_line(split->head.data);
      const bool has_rival = (delimiter != "," && contains(row, ",")) ||
                             (contains(row, " ") && (delimiter == "\t" || splits.size() > 1));
      if (split->guess.empty() || !has_rival) throw;
      fail("{} (cells were split at {}; delimiter changes that)", fault.what(), quote(delimiter));
    }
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
    return parse_text(source.text, options);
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
