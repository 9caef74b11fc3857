#include "weft/io/table/read.h"

#include "weft/io/bytes/input.h"
#include "weft/io/bytes/limit.h"
#include "weft/io/table/layout.h"
#include "weft/io/table/parse.h"
#include "weft/io/table/source.h"
#include "weft/system/fault.h"

namespace weft::detail::io {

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
      } catch (const Fault&) {
        if (layout + 1 == layouts.end()) throw;
      }
    }
  });
}

}  // namespace weft::detail::io
