#include "weft/io/table/layout.h"

#include <algorithm>
#include <utility>

#include "weft/io/table/cells.h"
#include "weft/io/table/head.h"
#include "weft/io/table/numbers.h"
#include "weft/system/fault.h"
#include "weft/system/unicode.h"

namespace weft::detail::io {
namespace {

void keep_first_rows(TableLayout& layout, int64_t count) {
  const char* const end = end_of(layout.data);
  Rows rows({layout.data.data(), end_of(layout.text)}, layout.dialect);
  while (count > 0 && rows.position() < end && rows.next()) --count;
  layout.is_complete = rows.position() < end && !rows.has_open_quote();
  layout.data = {layout.data.data(), std::min(rows.position(), end)};
}

bool has_final_separator(const Head& head, std::string_view data, const LoadtxtOptions& options) {
  // With a title, it is an empty column. NumPy counts it in `usecols`, and can read any other.
  if (!head.is_named.empty() && head.is_named.back()) return false;
  if (!options.usecols.is_none() && std::ranges::count(options.usecols.values(), -1) == 0) {
    return false;
  }
  for (Rows rows(data, head.dialect); rows.next();) {
    if (rows.cells().size() < 2 || !rows.cells().back().empty()) return false;
  }
  return true;
}

// Whether no number has a point, and some comma cannot be a thousands mark.
bool has_decimal_comma(const TableLayout& layout, const LoadtxtOptions& options) {
  const std::string& delimiter = layout.dialect.delimiter;
  if ((delimiter != ";" && delimiter != "\t") || !contains(layout.data, ",")) return false;
  const bool may_have_point = contains(layout.data, ".");
  bool has_point = false;
  bool is_proven = false;
  const auto inspect = [&](std::string_view cell) {
    // Beside a comma, a point marks thousands, and that cell has the clearer error.
    has_point |= contains(cell, ".") && !contains(cell, ",");
    if (is_proven || !contains(cell, ",")) return has_point;
    const std::string_view after = cell.substr(cell.find(',') + 1);
    is_proven = std::ranges::find_if_not(after, is_digit) - after.begin() != 3;
    return has_point;
  };
  for (Rows rows(layout.data, layout.dialect); rows.next();) {
    const auto cells = rows.cells().first(rows.cells().size() - layout.has_final_separator);
    if (any_used(cells, options.usecols, inspect) || (is_proven && !may_have_point)) break;
  }
  return is_proven && !has_point;
}

// Whether NumPy would split the rows in the same way. What it then reads is read here too.
bool splits_as_numpy(const Head& head, const LoadtxtOptions& options) {
  return options.delimiter || head.dialect.delimiter.empty() || head.dialect.delimiter == "\t";
}

// With `usecols`, a title or a header could pass for data: `id,2019,2020` above `1,2,3`.
void check_first_row(const Head& head, const LoadtxtOptions& options) {
  Rows rows(head.data, head.dialect);
  if (options.skiprows || options.usecols.is_none() || !rows.next()) return;
  const bool is_vouched_for = !head.is_named.empty() || splits_as_numpy(head, options);
  if (is_vouched_for && std::ranges::any_of(rows.cells(), is_data)) return;
  const std::string_view corner = rows.cells()[0];
  if (is_label(corner) && rows.next() && is_number(rows.cells()[0], '.')) {
    fail("line {}, column 1: {} stands above a number, so it may start a header; set skiprows",
         head.line, quote(corner));
  }
}

// A # in a cell could make a title of a row of data, as in `C#,7`, or a comment, as in `#ff0,7`.
void check_comments(const TableLayout& layout, const Head& head, const LoadtxtOptions& options) {
  const bool keeps_comments = splits_as_numpy(head, options);
  const char* const data = layout.data.data();
  const char* const end =
      keeps_comments ? data : end_of(layout.is_complete ? layout.data : head.body);
  const bool has_names = !starts_like_number(first_line(layout.data));
  const Dialect uncommented = {head.dialect.delimiter, head.dialect.quote, {}};
  for (std::string_view rest(head.body.data(), end); contains(rest, "#");) {
    const std::string_view line =
        first_line(rest.substr(rest.find_last_of("\r\n", rest.find('#')) + 1));
    rest = {end_of(line), end};
    Rows row(line, uncommented);
    if (!row.next() || row.cells().size() != head.width) continue;
    const std::string_view cell = row.cells()[0];
    const bool is_title = line.data() < data && !cell.starts_with('#');
    // Prose starts with a space. Numbers may have settings above them, and be commented out.
    const bool is_comment =
        !keeps_comments && line.starts_with('#') && line.find_first_not_of("# ", 1) == 1 &&
        !is_missing_mark(cell) &&
        (has_names || (line.data() > data && !starts_like_number(line.substr(1))));
    if ((is_title || is_comment) && std::ranges::any_of(row.cells(), is_meant_as_number)) {
      fail("line {} is a row of data unless its # starts a comment; set comments to \"#\" or none",
           layout.line_at(line.data()));
    }
  }
}

}  // namespace

TableLayout lay_out(std::string_view text, const Split& split, const LoadtxtOptions& options) {
  const Head& head = split.head;
  TableLayout layout = {.text = text,
                        .data = head.data,
                        .dialect = head.dialect,
                        .match = split.match,
                        .guesses = {}};
  if (!split.guess.empty()) layout.guesses.push_back(split.guess);
  if (options.max_rows) keep_first_rows(layout, *options.max_rows);
  if (head.last_title != nullptr) {
    const int64_t line = layout.line_at(head.last_title);
    if (head.data.empty()) fail("no numbers: there is only text, up to line {}", line);
    layout.guesses.push_back(message("the text up to line {} is a header (skiprows)", line));
  }
  check_first_row(head, options);
  if (head.dialect.errors_are_cells && !layout.data.empty()) check_comments(layout, head, options);
  layout.has_final_separator = has_final_separator(head, layout.data, options);
  if (options.decimal) {
    layout.decimal = options.decimal->front();
  } else if (has_decimal_comma(layout, options)) {
    layout.decimal = ',';
    layout.guesses.emplace_back("the decimal mark is a comma (decimal)");
  }
  return layout;
}

void check_options(const LoadtxtOptions& options) {
  if (options.dtype && is_opaque(*options.dtype)) {
    throw DTypeError(message("dtype must be a real number or bool, got {}", *options.dtype));
  }
  for (const auto& [name, count] :
       {std::pair("skiprows", options.skiprows), std::pair("max_rows", options.max_rows)}) {
    if (count && *count < 0) {
      throw ValueError(message("{} must not be negative, got {}", name, count->value));
    }
  }
  if (options.decimal && options.decimal != "." && options.decimal != ",") {
    throw ValueError(message("decimal must be '.' or ',', got {}", quote(*options.decimal)));
  }
  const std::string delimiter = options.delimiter.value_or("");
  if (!delimiter.empty() && !is_one_character(delimiter)) {
    throw ValueError(message("delimiter must be one character, got {}", quote(delimiter)));
  }
  if (options.quotechar.size() > 1) {
    throw ValueError(
        message("quotechar must be one ASCII character, got {}", quote(options.quotechar)));
  }
  std::vector<std::string> marks = texts_of(options.comments).value_or(std::vector<std::string>());
  if (std::ranges::count(marks, "") > 0) {
    throw ValueError("comments must not be an empty string; none turns them off");
  }
  marks.insert(marks.end(), {delimiter, options.quotechar});
  for (const std::string& mark : marks) {
    if (std::ranges::any_of(mark, is_line_end)) {
      throw ValueError("comments, delimiter and quotechar must not hold a line end");
    }
    if (!mark.empty() && std::ranges::count(marks, mark) > 1) {
      throw ValueError(message(
          "comments, delimiter and quotechar must differ, but {} is used twice", quote(mark)));
    }
  }
}

bool holds_max_rows(std::string_view lines, const LoadtxtOptions& options) {
  if (count_lines(lines) <= options.max_rows.value_or(INT64_MAX)) return false;
  try {
    return lay_out(lines, possible_splits(lines, options).back(), options).is_complete;
  } catch (const Fault&) {
    return false;  // They may all be header.
  }
}

}  // namespace weft::detail::io
