#include "weft/io/table/layout.h"

#include <algorithm>
#include <utility>

#include "weft/io/table/cells.h"
#include "weft/io/table/numbers.h"
#include "weft/system/fault.h"
#include "weft/system/unicode.h"

namespace weft::detail::io {
namespace {

struct Separator {
  std::string_view mark;
  std::string_view name;
};
// In order of precedence: a row with semicolons may hold commas as decimal marks.
constexpr Separator kSeparators[] = {{"\t", "tabs"}, {";", "semicolons"}, {",", "commas"}};

const char* end_of(std::string_view text) { return text.data() + text.size(); }

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool is_one_character(std::string_view text) {
  const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  return is_utf8(text) && std::ranges::count_if(text, starts_character) == 1;
}

// The delimiter that a first line such as `sep=;` declares.
std::optional<std::string_view> declared_delimiter(std::string_view text) {
  constexpr std::string_view kKey = "sep=";
  if (!text.starts_with(kKey)) return std::nullopt;
  const std::string_view mark = text.substr(0, text.find_first_of("\r\n")).substr(kKey.size());
  return is_one_character(mark) ? std::optional(mark) : std::nullopt;
}

std::string_view skip_lines(std::string_view text, int64_t count) {
  for (; count > 0 && !text.empty(); --count) {
    text = {next_line(text.data(), end_of(text)), end_of(text)};
  }
  return text;
}

Dialect make_dialect(std::string_view delimiter, const LoadtxtOptions& options) {
  Dialect dialect = {
      .delimiter = std::string(delimiter), .quote = options.quotechar, .comments = {}};
  if (const auto& comments = texts_of(options.comments)) {
    dialect.comments = *comments;
  } else if (delimiter != "#" && options.quotechar != "#") {
    dialect.comments = {"#"};
    dialect.errors_are_cells = true;
  }
  return dialect;
}

bool is_data(std::string_view cell) { return starts_like_number(cell) || is_missing_mark(cell); }

// The top of a table, under one delimiter.
struct Head {
  Dialect dialect;
  std::string_view data;             // From the first row of data on.
  std::string_view first_row = {};   // Empty if there is none.
  size_t width = 0;                  // Of that row.
  const char* last_title = nullptr;  // The last row of text above it.
  size_t titled_width = 0;           // Up to the last cell that any such row fills.
};

Head find_head(std::string_view body, std::string_view delimiter, const LoadtxtOptions& options) {
  Head head = {make_dialect(delimiter, options), body.substr(body.size())};
  for (Rows rows(body, head.dialect); rows.next();) {
    if (rows.has_only_separators()) continue;
    auto cells = rows.cells();
    if (options.skiprows || std::ranges::any_of(cells, is_data)) {
      head.data = {rows.start(), end_of(body)};
      head.first_row = {rows.start(), rows.position()};
      head.width = cells.size();
      break;
    }
    while (cells.back().empty()) cells = cells.first(cells.size() - 1);
    head.last_title = rows.start();
    head.titled_width = std::max(head.titled_width, cells.size());
  }
  return head;
}

// Without the rows of mere separators at its end.
std::string_view trim_data(std::string_view data, const Dialect& dialect) {
  while (!data.empty()) {
    const size_t last_line = data.substr(0, data.size() - 1).find_last_of("\r\n") + 1;
    Rows last(data.substr(last_line), dialect);
    if (last.next() && !last.has_only_separators()) break;
    data = data.substr(0, last_line);
  }
  return data;
}

void keep_first_rows(TableLayout& layout, int64_t count) {
  const char* const end = end_of(layout.data);
  Rows rows({layout.data.data(), end_of(layout.text)}, layout.dialect);
  while (count > 0 && rows.position() < end && rows.next()) --count;
  layout.is_complete = rows.position() < end && !rows.has_open_quote();
  layout.data = {layout.data.data(), std::min(rows.position(), end)};
}

bool has_final_separator(const Head& head, std::string_view data, const LoadtxtOptions& options) {
  // With a title, it is an empty column. NumPy counts it in `usecols`, and can read any other.
  if (head.titled_width == head.width) return false;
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
    if (is_proven || !contains(cell, ",")) return;
    const std::string_view after = cell.substr(cell.find(',') + 1);
    is_proven = std::ranges::find_if_not(after, is_digit) - after.begin() != 3;
  };
  for (Rows rows(layout.data, layout.dialect); rows.next();) {
    const auto cells = rows.cells().first(rows.cells().size() - layout.has_final_separator);
    if (!options.usecols.is_none()) {
      for (const int64_t column : options.usecols.values()) {
        if (const auto index = locate_column(column, std::ssize(cells))) inspect(cells[*index]);
      }
    } else {
      std::ranges::for_each(cells, inspect);
    }
    if (has_point || (is_proven && !may_have_point)) break;
  }
  return is_proven && !has_point;
}

// Whether all rows have as many tabs, with empty cells in different places. Splitting such rows on
// white space would move numbers to other columns.
bool has_shifting_gaps(const TableLayout& tabbed) {
  const std::string_view data = tabbed.data;
  const auto is_blank = [](uint8_t byte) { return byte <= ' '; };
  uint8_t has_gap = data.starts_with('\t') || data.ends_with('\t');
  for (size_t i = 1; i < data.size(); ++i) {
    has_gap |= is_blank(std::max<uint8_t>(data[i - 1], data[i])) &&
               (data[i - 1] == '\t' || data[i] == '\t');
  }
  if (!has_gap) return false;

  std::vector<std::string_view> first;
  bool shifts = false;
  for (Rows rows(data, tabbed.dialect); rows.next();) {
    if (rows.has_only_separators()) continue;
    if (first.empty()) first.assign(rows.cells().begin(), rows.cells().end());
    if (rows.cells().size() != first.size()) return false;
    shifts |= !std::ranges::equal(first, rows.cells(), [](std::string_view a, std::string_view b) {
      return a.empty() == b.empty();
    });
  }
  return shifts;
}

TableLayout lay_out(std::string_view text, const Head& head, const LoadtxtOptions& options,
                    std::vector<std::string> guesses = {}) {
  TableLayout layout = {.text = text,
                        .data = trim_data(head.data, head.dialect),
                        .dialect = head.dialect,
                        .guesses = std::move(guesses)};
  if (options.max_rows) keep_first_rows(layout, *options.max_rows);
  if (head.last_title != nullptr) {
    const int64_t line = layout.line_at(head.last_title);
    if (head.data.empty()) fail("no numbers: there is only text, up to line {}", line);
    layout.guesses.push_back(message("the text up to line {} is a header (skiprows)", line));
  }
  layout.has_final_separator = has_final_separator(head, layout.data, options);
  if (options.decimal) {
    layout.decimal = options.decimal->front();
  } else if (has_decimal_comma(layout, options)) {
    layout.decimal = ',';
    layout.guesses.emplace_back("the decimal mark is a comma (decimal)");
  }
  return layout;
}

}  // namespace

void check_options(const LoadtxtOptions& options) {
  if (is_opaque(options.dtype)) {
    throw DTypeError(message("dtype must be a real number or bool, got {}", options.dtype));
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

std::vector<TableLayout> possible_layouts(std::string_view text, const LoadtxtOptions& options) {
  const int64_t skiprows = options.skiprows.value_or(0);
  const std::string_view body = skip_lines(text, skiprows);
  if (options.delimiter) {
    return {lay_out(text, find_head(body, *options.delimiter, options), options)};
  }
  if (const auto mark = declared_delimiter(text)) {
    return {lay_out(
        text, find_head(skip_lines(text, std::max<int64_t>(skiprows, 1)), *mark, options), options,
        {message("cells are separated by {}, as line 1 says (delimiter)", quote(*mark))})};
  }

  const auto spaced = [&] { return lay_out(text, find_head(body, "", options), options); };
  for (const auto& [mark, name] : kSeparators) {
    // Under a wrong delimiter, the search for the end of the header can cover the whole text.
    if (!contains(body, mark)) continue;
    const Head head = find_head(body, mark, options);
    if (head.width < 2) continue;
    // Only quotes can tell a separator from a decimal mark that is the same character.
    if (options.decimal == mark && !contains(head.first_row, options.quotechar)) continue;
    TableLayout separated =
        lay_out(text, head, options, {message("cells are separated by {} (delimiter)", name)});
    // Split on white space, a first row such as `a,1` would pass for a header.
    const bool loses_rows =
        find_head({body.data(), end_of(head.first_row)}, "", options).data.empty();
    if (loses_rows || (mark == "\t" && has_shifting_gaps(separated))) return {std::move(separated)};
    return {spaced(), std::move(separated)};
  }
  return {spaced()};
}

bool holds_max_rows(std::string_view lines, const LoadtxtOptions& options) {
  if (count_lines(lines) <= options.max_rows.value_or(INT64_MAX)) return false;
  try {
    return std::ranges::all_of(possible_layouts(lines, options), &TableLayout::is_complete);
  } catch (const Fault&) {
    return false;  // They are all header.
  }
}

}  // namespace weft::detail::io
