#include "weft/io/table/plain_rows.h"

#include <algorithm>
#include <numeric>

#include "weft/io/table/cells.h"

namespace weft::detail::io {

std::optional<PlainRows> PlainRows::of(const TableLayout& layout, const LoadtxtOptions& options,
                                       int64_t width) {
  const Axes& usecols = options.usecols;
  const Dialect& dialect = layout.dialect;
  // A number could run into such a mark, as in `1-2` with "-" for a delimiter.
  const auto is_ambiguous = [&](const std::string& mark) {
    return mark.starts_with(layout.decimal) ||
           mark.find_first_of("0123456789+-(eEnNaAiIfFtTyY") == 0;
  };
  if (dialect.delimiter.size() > 1 || is_ambiguous(dialect.delimiter) ||
      is_ambiguous(dialect.quote) || std::ranges::any_of(dialect.comments, is_ambiguous)) {
    return std::nullopt;
  }

  const auto character = [](const std::string& mark) { return mark.empty() ? kNone : mark[0]; };
  PlainRows plain;
  plain.marks_ = {character(dialect.delimiter), character(dialect.quote), layout.decimal,
                  layout.has_final_separator};
  plain.may_round_ = options.dtype.has_value();
  plain.targets_.assign(width, kNone);
  if (usecols.is_none()) {
    std::iota(plain.targets_.begin(), plain.targets_.end(), 0);
    return plain;
  }
  // Without a number to read, a blank line could pass for a row.
  if (usecols.values().empty()) return std::nullopt;
  int64_t target = 0;
  for (const int64_t column : usecols.values()) {
    const std::optional<int64_t> cell = locate_column(column, width);
    if (!cell || plain.targets_[*cell] != kNone) return std::nullopt;
    plain.targets_[*cell] = target++;
  }
  return plain;
}

}  // namespace weft::detail::io
