#include "weft/io/table/layout.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "weft/io/table/cells.h"
#include "weft/io/table/head.h"
#include "weft/io/table/numbers.h"
#include "weft/system/fault.h"
#include "weft/system/unicode.h"

namespace weft::detail::io {
namespace {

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
bool splits_as_numpy(const TableLayout& layout, const LoadtxtOptions& options) {
  return options.delimiter || layout.dialect.delimiter.empty() || layout.dialect.delimiter == "\t";
}

// With `usecols`, a title or a header could pass for data: `id,2019,2020` above `1,2,3`.
void check_first_row(const TableLayout& layout, const Head& head, const LoadtxtOptions& options) {
  Rows rows(head.data, layout.dialect);
  if (options.skiprows || options.usecols.is_none() || !rows.next()) return;
  const std::vector<std::string_view> first(rows.cells().begin(), rows.cells().end());
  const bool is_vouched_for = !head.is_named.empty() || splits_as_numpy(layout, options);
  if ((is_vouched_for && std::ranges::any_of(first, is_data)) || !rows.next()) return;
  if (is_label(first[0]) && is_number(rows.cells()[0], '.')) {
    fail(
        "line {}, column 1: {} stands above a number, so the row could be a header or data; set "
        "skiprows",
        head.line, quote(first[0]));
  }
}

// A # in a cell could make a title of a row of data, as in `C#,7`, or a comment, as in `#ff0,7`.
void check_comments(const TableLayout& layout, const Head& head, std::string_view body,
                    const LoadtxtOptions& options) {
  const bool keeps_comments = splits_as_numpy(layout, options);
  const char* end = layout.is_complete ? end_of(layout.data) : end_of(body);
  if (keeps_comments) end = layout.data.data();
  Rows first(layout.data, layout.dialect);
  if (!layout.dialect.errors_are_cells || !contains({body.data(), end}, "#") || !first.next())
    return;
  const bool starts_with_number = starts_like_number(first.cells()[0]);
  const char* const begin =
      starts_with_number && head.last_title == nullptr ? layout.data.data() : body.data();
  Dialect uncommented = layout.dialect;
  uncommented.comments.clear();
  for (std::string_view rest(begin, end); contains(rest, "#");) {
    const size_t hash = rest.find('#');
    const size_t start = rest.substr(0, hash).find_last_of("\r\n") + 1;
    const std::string_view line = first_line(rest.substr(start));
    rest = {end_of(line), end};
    const std::string_view after = line.substr(hash - start + 1);
    // Prose starts with a space, and a row of numbers may have been commented out.
    const bool is_plain_comment = keeps_comments || after.starts_with(' ') ||
                                  after.starts_with('#') ||
                                  (starts_with_number && starts_like_number(after));
    const bool is_title =
        line.data() < layout.data.data() && line.find_first_not_of(" \t") < hash - start;
    if (!is_title && (hash != start || is_plain_comment)) continue;
    Rows cut(line, layout.dialect);
    Rows whole(line, uncommented);
    if (whole.next() && whole.cells().size() == head.width &&
        std::ranges::any_of(whole.cells(), is_meant_as_number) &&
        !(cut.next() && std::ranges::equal(cut.cells(), whole.cells()))) {
      fail(
          "line {} is a row of data unless its # starts a comment; set comments to \"#\" or to "
          "none",
          layout.line_at(line.data()));
    }
  }
}

TableLayout lay_out(std::string_view text, std::string_view body, const Head& head,
                    const LoadtxtOptions& options, std::vector<std::string> guesses = {}) {
  TableLayout layout = {
      .text = text, .data = head.data, .dialect = head.dialect, .guesses = std::move(guesses)};
  if (options.max_rows) keep_first_rows(layout, *options.max_rows);
  if (head.last_title != nullptr) {
    const int64_t line = layout.line_at(head.last_title);
    if (head.data.empty()) fail("no numbers: there is only text, up to line {}", line);
    layout.guesses.push_back(message("the text up to line {} is a header (skiprows)", line));
  }
  check_first_row(layout, head, options);
  check_comments(layout, head, body, options);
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

TableLayout find_layout(std::string_view text, const LoadtxtOptions& options,
                        int64_t sample_bytes) {
  const int64_t skiprows = options.skiprows.value_or(0);
  std::string_view body = skip_lines(text, skiprows);
  if (options.delimiter) {
    return lay_out(text, body, find_head(text, body, *options.delimiter, options), options);
  }
  if (const auto mark = declared_delimiter(text)) {
    body = skip_lines(text, std::max<int64_t>(skiprows, 1));
    return lay_out(
        text, body, find_head(text, body, *mark, options), options,
        {message("cells are separated by {}, as line 1 says (delimiter)", quote(*mark))});
  }
  const auto [head, name, is_provisional] = sniff_separator(text, body, options, sample_bytes);
  if (name.empty()) return lay_out(text, body, head, options);
  TableLayout layout =
      lay_out(text, body, head, options, {message("cells are separated by {} (delimiter)", name)});
  layout.is_provisional = is_provisional;
  return layout;
}

bool holds_max_rows(std::string_view lines, const LoadtxtOptions& options) {
  if (count_lines(lines) <= options.max_rows.value_or(INT64_MAX)) return false;
  try {
    return find_layout(lines, options).is_complete;
  } catch (const Fault&) {
    return false;  // They may all be header.
  }
}

}  // namespace weft::detail::io
