#include "weft/io/table/layout.h"

#include <algorithm>
#include <numeric>

#include "weft/io/table/cells.h"
#include "weft/io/table/numbers.h"
#include "weft/io/table/separator.h"
#include "weft/system/fault.h"
#include "weft/system/unicode.h"

namespace weft::detail::io {
namespace {

// The data ends before any rows of mere separators at the bottom, or with `max_rows`.
void end_data(TableLayout& layout, const LoadtxtOptions& options) {
  Rows rows(layout.data, layout.dialect);
  std::string_view& data = layout.data;
  while (!data.empty() && !Rows(last_line(data), layout.dialect).next_filled()) {
    data = {data.data(), last_line(data).data()};
  }
  if (!options.max_rows) return;
  int64_t count = *options.max_rows;
  while (count > 0 && rows.position() < end_of(data) && rows.next()) --count;
  layout.is_complete = rows.position() < end_of(data) && !rows.has_open_quote();
  data = {data.data(), std::min(rows.position(), end_of(data))};
}

bool has_final_separator(const TableLayout& layout) {
  // With a name, it is an empty column.
  if (layout.data.empty() || (!layout.is_named.empty() && layout.is_named.back())) return false;
  for (Rows rows(layout.data, layout.dialect); rows.next();) {
    if (rows.cells().size() < 2 || !rows.cells().back().empty()) return false;
  }
  return true;
}

std::vector<int64_t> choose_columns(const TableLayout& layout, const Axes& usecols) {
  std::vector<int64_t> columns(usecols.values().begin(), usecols.values().end());
  if (usecols.is_none()) {
    columns.resize(std::max<size_t>(layout.first_row.size(), 1) - has_final_separator(layout));
    std::iota(columns.begin(), columns.end(), 0);
  } else if (std::ranges::count(columns, -1) > 0 && has_final_separator(layout)) {
    // NumPy counts the empty cell, and so can read any column but the last.
    for (int64_t& column : columns) column -= column < 0 && column > INT64_MIN ? 1 : 0;
  }
  return columns;
}

// Whether no number has a point, and some comma cannot be a thousands mark.
bool has_decimal_comma(const TableLayout& layout, const LoadtxtOptions& options) {
  const std::string& delimiter = layout.dialect.delimiter;
  const bool is_aligned =
      delimiter.empty() && !options.delimiter && contains(first_line(layout.data), "\t");
  if ((delimiter != ";" && delimiter != "\t" && !is_aligned) || !contains(layout.data, ",")) {
    return false;
  }
  const bool may_have_point = contains(layout.data, ".");
  bool is_proven = false;
  for (Rows rows(layout.data, layout.dialect); (may_have_point || !is_proven) && rows.next();) {
    for (const int64_t column : layout.columns) {
      const std::optional<int64_t> index = locate_column(column, std::ssize(rows.cells()));
      const std::string_view cell = index ? rows.cells()[*index] : "";
      // Beside a comma, a point marks thousands, and that cell has the clearer error.
      if (contains(cell, ",")) {
        const std::string_view after = cell.substr(cell.find(',') + 1);
        is_proven |= std::ranges::find_if_not(after, is_digit) - after.begin() != 3;
      } else if (contains(cell, ".")) {
        return false;
      }
    }
  }
  return is_proven;
}

// With `usecols`, a title or a header could pass for data: `id,2019,2020` above `1,2,3`.
void check_first_row(const TableLayout& layout, bool splits_as_numpy) {
  Rows rows(layout.data, layout.dialect);
  if (!rows.next() || !rows.next()) return;
  const bool is_vouched_for = !layout.is_named.empty() || splits_as_numpy;
  if (is_vouched_for && std::ranges::any_of(layout.first_row, is_data)) return;
  if (is_label(layout.first_row[0]) && is_number(rows.cells()[0], '.')) {
    fail("line {}, column 1: {} stands above a number, so it may start a header; set skiprows",
         line_at(layout.text, layout.data.data()), quote(layout.first_row[0]));
  }
}

// Whether the line is no row of data only because of its #, as `C#,7`, `#### 7` or `#ff0000,7` is.
bool is_hidden_row(const TableLayout& layout, std::string_view line, bool splits_as_numpy) {
  const bool is_above = line.data() < layout.data.data();
  const Words first = layout.first_row;
  line.remove_prefix(line.find_first_not_of(" \t"));
  if (is_overflow(line.substr(0, line.find_first_of(" \t\r\n")))) {
    // Alone at the top, it is a banner.
    const bool is_at_top = layout.last_title ? line.data() < layout.last_title : is_above;
    if (is_at_top && first.size() == 1) return false;
  } else if (line.starts_with('#')) {
    // Prose starts with a space. Numbers may have settings above them, and be commented out.
    if (splits_as_numpy || first.empty() || line.find_first_not_of("# ", 1) != 1) return false;
    if (is_value(first[0]) && (is_above || is_data(line.substr(1)))) return false;
  } else if (!is_above) {
    return false;
  }
  const Dialect uncommented = {layout.dialect.delimiter, layout.dialect.quote, {}};
  Rows rows(line, uncommented);
  if (!rows.next_filled() || (!is_above && Rows(line, layout.dialect).next())) return false;
  const Words row = rows.cells();
  if (first.empty()) return row.size() > 1 && std::ranges::all_of(row, is_value);
  return row.size() == first.size() && lines_up(row.subspan(1), first.subspan(1)) &&
         std::ranges::any_of(row, is_data);
}

void check_comments(const TableLayout& layout, bool splits_as_numpy) {
  const char* const end = end_of(layout.is_complete ? layout.data : layout.body);
  for (std::string_view rest(layout.body.data(), end);;) {
    const size_t hash =
        rest.find(splits_as_numpy && rest.data() >= layout.data.data() ? "####" : "#");
    if (hash == std::string_view::npos) return;
    const std::string_view line = first_line(rest.substr(rest.find_last_of("\r\n", hash) + 1));
    if (is_hidden_row(layout, line, splits_as_numpy)) {
      fail("line {} is a row of data unless its # starts a comment; set comments to \"#\" or none",
           line_at(layout.text, line.data()));
    }
    rest = {end_of(line), end};
  }
}

}  // namespace

TableLayout lay_out(std::string_view text, const LoadtxtOptions& options) {
  TableLayout layout = choose_separator(text, options);
  layout.text = text;
  const std::string& delimiter = layout.dialect.delimiter;
  if (!options.delimiter && !delimiter.empty()) {
    const std::string name = delimiter == "\t"  ? "tabs"
                             : delimiter == ";" ? "semicolons"
                             : delimiter == "," ? "commas"
                                                : quote(delimiter);
    layout.guesses.push_back(message("cells are separated by {} (delimiter)", name));
  }
  if (layout.last_title != nullptr) {
    const int64_t line = line_at(text, layout.last_title);
    if (layout.data.empty()) fail("no numbers: there is only text, up to line {}", line);
    layout.guesses.push_back(message("the text up to line {} is a header (skiprows)", line));
  }
  end_data(layout, options);
  if (Rows rows(layout.data, layout.dialect); rows.next()) {
    layout.first_row.assign(rows.cells().begin(), rows.cells().end());
  }
  layout.columns = choose_columns(layout, options.usecols);

  // Where NumPy would split the rows in the same way, what it reads is read here too.
  const bool splits_as_numpy = options.delimiter || delimiter.empty() || delimiter == "\t";
  if (!options.skiprows && !options.usecols.is_none()) check_first_row(layout, splits_as_numpy);
  if (layout.dialect.errors_are_cells) check_comments(layout, splits_as_numpy);

  if (options.decimal) {
    layout.decimal = options.decimal->front();
  } else if (has_decimal_comma(layout, options)) {
    layout.decimal = ',';
    layout.guesses.emplace_back("the decimal mark is a comma (decimal)");
  }
  return layout;
}

}  // namespace weft::detail::io
