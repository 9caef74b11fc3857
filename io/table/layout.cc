#include "weft/io/table/layout.h"

#include <algorithm>
#include <numeric>

#include "weft/io/table/cells.h"
#include "weft/io/table/numbers.h"
#include "weft/system/fault.h"
#include "weft/system/unicode.h"

namespace weft::detail::io {
namespace {

// Whether `row` has text where data would have a number. The first column counts only if it is
// read, since it may hold names and numbers alike.
bool labels_a_number(Words row, Words model, const Axes& usecols) {
  for (size_t i = 1; i < std::min(row.size(), model.size()); ++i) {
    if (is_label(row[i]) && is_value(model[i]) && !model[i].empty()) return true;
  }
  return std::ranges::any_of(used_cells(row, usecols.values()), is_label);
}

// A header names every column but perhaps the first, and a title does not.
bool is_header(Words row, Words model, const Axes& usecols) {
  for (size_t i = 1; i < model.size(); ++i) {
    if (!model[i].empty() && (i >= row.size() || row[i].empty())) return false;
  }
  return row.size() <= model.size() && labels_a_number(row, model, usecols);
}

// Units leave a column of text blank, and data does not. Dashes are the units of pure numbers.
bool is_units(Words row, Words model, const Axes& usecols) {
  for (size_t i = 0; i < std::min(row.size(), model.size()); ++i) {
    if (is_label(row[i]) && is_label(model[i])) return false;
  }
  return labels_a_number(row, model, usecols) ||
         std::ranges::count(row, "-") + std::ranges::count(row, "") == std::ssize(row);
}

// Whether the rows have names from one series in a column, as `Room 101` and `Room 102` are.
bool is_in_series(Words row, Words model) {
  for (size_t i = 0; i < std::min(row.size(), model.size()); ++i) {
    const size_t digit = model[i].find_first_of("0123456789");
    if (is_label(model[i]) && digit < row[i].size() && is_digit(row[i][digit]) &&
        row[i].starts_with(model[i].substr(0, digit))) {
      return true;
    }
  }
  return false;
}

// With `filling_values`, a row of mere separators is data if it is as wide as the table.
bool is_row(const Rows& rows, size_t width, const LoadtxtOptions& options) {
  return rows.is_filled() || (options.filling_values.has_value() && rows.cells().size() == width);
}

// Starts the data at `model`, or at a row above it that is neither a title nor a heading.
void pass_headings(TableLayout& layout, Words model, const LoadtxtOptions& options) {
  const Axes& usecols = options.usecols;
  // Between spaces, a title with a word for each column passes for the header.
  const int most_headings = layout.dialect.delimiter.empty() ? 3 : 2;
  int headings = 0;
  const char* first = nullptr;
  for (Rows rows({layout.body.data(), layout.data.data()}, layout.dialect); rows.next();) {
    const Words row = rows.cells();
    if (!is_row(rows, model.size(), options)) continue;
    const bool is_data_row = row.size() == model.size() && is_in_series(row, model);
    if (is_data_row || !rows.is_filled()) {
      if (first == nullptr) first = rows.start();
      if (is_data_row) break;
      continue;
    }
    const bool is_heading = (headings == 0 ? is_header : is_units)(row, model, usecols);
    if (headings > 0 && (!is_heading || headings == most_headings)) {
      if (first == nullptr) first = rows.start();
      break;
    }
    if (!is_heading && row.size() == model.size() &&
        std::ranges::none_of(used_cells(row, usecols.values()), is_label)) {
      if (first == nullptr) first = rows.start();  // Data with gaps, unless a header follows.
      continue;
    }
    if (headings == 0 && row.size() == model.size()) layout.header.assign(row.begin(), row.end());
    headings += is_heading ? 1 : 0;
    layout.last_title = rows.start();
    first = nullptr;
  }
  if (first != nullptr) layout.data = {first, end_of(layout.data)};
}

// The data ends with its last row, or with `max_rows`.
void end_data(TableLayout& layout, const LoadtxtOptions& options) {
  Rows rows(layout.data, layout.dialect);
  std::string_view& data = layout.data;
  while (!data.empty()) {
    Rows last(last_line(data), layout.dialect);
    if (last.next() && is_row(last, layout.first_row.size(), options)) break;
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
  return layout.first_row.size() > 1 && (layout.header.empty() || layout.header.back().empty()) &&
         all_rows(layout, [](Words row) { return row.back().empty(); });
}

// Whether no number has a point, and some comma cannot be a thousands mark.
bool has_decimal_comma(const TableLayout& layout) {
  if (!contains(layout.data, ",")) return false;
  const bool may_have_point = contains(layout.data, ".");
  bool is_proven = false;
  for (Rows rows(layout.data, layout.dialect); (may_have_point || !is_proven) && rows.next();) {
    for (const std::string_view cell : used_cells(rows.cells(), layout.columns)) {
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
  const bool is_vouched_for = !layout.header.empty() || splits_as_numpy;
  if (is_vouched_for && std::ranges::any_of(layout.first_row, is_data)) return;
  if (is_label(layout.first_row[0]) && is_number(rows.cells()[0], '.')) {
    fail("line {}, column 1: {} stands above a number, so it may start a header; set skiprows",
         line_at(layout.text, layout.data.data()), quote(layout.first_row[0]));
  }
}

// Refuses a line that is no row of data only because of its #: `C#,7`, `#### 7` or `#ff0000,7`.
void check_comments(const TableLayout& layout, bool splits_as_numpy) {
  const Dialect uncommented = {layout.dialect.delimiter, layout.dialect.quote, {}};
  const Words first = layout.first_row;
  const char* const end = end_of(layout.is_complete ? layout.data : layout.body);
  for (std::string_view rest(layout.body.data(), end);;) {
    const size_t hash =
        rest.find(splits_as_numpy && rest.data() >= layout.data.data() ? "####" : "#");
    if (hash == std::string_view::npos) return;
    const std::string_view line = first_line(rest.substr(rest.find_last_of("\r\n", hash) + 1));
    rest = {end_of(line), end};
    const bool is_above = line.data() < layout.data.data();
    Rows rows(line, uncommented);
    if (!rows.next() || (!is_above && Rows(line, layout.dialect).next())) continue;
    const Words row = rows.cells();
    if (is_overflow(row[0])) {
      // Alone at the top, it is a banner.
      if (row.size() == 1 &&
          line.data() < (layout.last_title ? layout.last_title : layout.data.data()))
        continue;
    } else if (row[0].starts_with('#')) {
      // Prose starts with a space. Numbers may have settings above them, and be commented out.
      if (splits_as_numpy || first.empty() || row[0].find_first_not_of("# ", 1) != 1 ||
          (is_value(first[0]) && (is_above || is_data(row[0].substr(1)))))
        continue;
    }
    if (first.empty() ? std::ranges::all_of(row, is_value)
                      : row.size() == first.size() && lines_up(row.subspan(1), first.subspan(1)) &&
                            std::ranges::any_of(row, is_data)) {
      fail("line {} is a row of data unless its # starts a comment; set comments to \"#\" or none",
           line_at(layout.text, line.data()));
    }
  }
}

}  // namespace

TableLayout find_data(std::string_view text, std::string_view body, const char* last_start,
                      std::string_view delimiter, const LoadtxtOptions& options) {
  const auto& comments = texts_of(options.comments);
  const bool uses_hash = !comments && delimiter != "#" && options.quotechar != "#";
  const auto marks = comments.value_or(std::vector<std::string>(uses_hash ? 1 : 0, "#"));
  TableLayout layout = {text,
                        body,
                        {std::string(delimiter), options.quotechar, marks, uses_hash},
                        body.substr(body.size())};
  // The model is the first row that is surely data. Among nothing but gaps, the last has to do.
  std::vector<std::string_view> model;
  for (Rows rows(body, layout.dialect); rows.next() && rows.start() <= last_start;) {
    if (!is_row(rows, rows.cells().size(), options)) continue;
    const bool is_sure =
        rows.is_filled() && (options.skiprows || std::ranges::any_of(rows.cells(), is_data));
    if (is_sure || std::ranges::count(used_cells(rows.cells(), options.usecols.values()), "") > 0) {
      model.assign(rows.cells().begin(), rows.cells().end());
      layout.data = {rows.start(), end_of(body)};
    }
    if (is_sure) break;
  }
  if (model.empty() && last_start != end_of(text)) return layout;
  Rows skipped(last_line({text.data(), body.data()}), layout.dialect);
  if (skipped.next() && skipped.cells().size() == model.size()) {
    layout.header.assign(skipped.cells().begin(), skipped.cells().end());
  }
  pass_headings(layout, model, options);
  if (Rows rows(layout.data, layout.dialect); rows.next()) {
    layout.first_row.assign(rows.cells().begin(), rows.cells().end());
  }
  end_data(layout, options);
  return layout;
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

std::vector<std::string> complete(TableLayout& layout, const LoadtxtOptions& options) {
  std::vector<std::string> guesses;
  const std::string& delimiter = layout.dialect.delimiter;
  if (!options.delimiter && !delimiter.empty()) {
    guesses.push_back(
        message("cells are separated by {} (delimiter)", name_of_delimiter(delimiter)));
  }
  if (layout.last_title != nullptr) {
    const int64_t line = line_at(layout.text, layout.last_title);
    if (layout.first_row.empty()) fail("no numbers: there is only text, up to line {}", line);
    guesses.push_back(message("the text up to line {} is a header (skiprows)", line));
  }
  if (layout.data.empty()) layout.first_row.clear();
  layout.columns = choose_columns(layout, options.usecols);

  // Where NumPy would split the rows in the same way, what it reads is read here too.
  const bool splits_as_numpy = options.delimiter || delimiter.empty();
  if (!options.skiprows && !options.usecols.is_none()) {
    check_first_row(layout, splits_as_numpy || delimiter == "\t");
  }
  if (layout.dialect.errors_are_cells) check_comments(layout, splits_as_numpy);

  const bool is_aligned =
      !options.delimiter && delimiter.empty() && contains(first_line(layout.data), "\t");
  if (options.decimal) {
    layout.decimal = options.decimal->front();
  } else if ((delimiter == ";" || delimiter == "\t" || is_aligned) && has_decimal_comma(layout)) {
    layout.decimal = ',';
    guesses.emplace_back("the decimal mark is a comma (decimal)");
  }
  return guesses;
}

std::string name_of_delimiter(std::string_view delimiter) {
  if (delimiter.empty()) return "white space";
  return delimiter == "\t"  ? "tabs"
         : delimiter == ";" ? "semicolons"
         : delimiter == "," ? "commas"
                            : quote(delimiter);
}

}  // namespace weft::detail::io
