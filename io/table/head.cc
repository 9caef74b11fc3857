#include "weft/io/table/head.h"

#include <algorithm>

#include "weft/io/table/cells.h"

namespace weft::detail::io {
namespace {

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

std::string_view last_line(std::string_view text) {
  text.remove_suffix(text.ends_with("\r\n") ? 2 : !text.empty());
  return text.substr(text.find_last_of("\r\n") + 1);
}

// Without the rows of mere separators at its end.
std::string_view trim_data(std::string_view data, const Dialect& dialect) {
  while (!data.empty()) {
    const char* const line = last_line(data).data();
    Rows last({line, end_of(data)}, dialect);
    if (last.next() && !last.has_only_separators()) break;
    data = {data.data(), line};
  }
  return data;
}

// A row that is surely data, to hold the rows above it against.
struct Model {
  const char* start;
  std::vector<std::string_view> cells;

  // Whether `row` has text where data would have a number. The first column counts only if it is
  // read, since it may hold names and numbers alike.
  bool is_labelled_by(Words row, const Axes& usecols) const {
    for (size_t i = 1; i < std::min(row.size(), cells.size()); ++i) {
      if (is_label(row[i]) && is_meant_as_number(cells[i])) return true;
    }
    return any_used(row, usecols, is_label);
  }

  // A header names every column but perhaps the first, and a title does not.
  bool is_spanned_by(Words row) const {
    for (size_t i = 1; i < cells.size(); ++i) {
      if (!cells[i].empty() && (i >= row.size() || row[i].empty())) return false;
    }
    return row.size() <= cells.size();
  }

  // Data has words in a column of text, and units do not.
  bool shares_words_with(Words row) const {
    for (size_t i = 0; i < std::min(row.size(), cells.size()); ++i) {
      if (is_word(row[i]) && is_word(cells[i])) return true;
    }
    return false;
  }
};

// The first row with a number. Failing that, the last row, if it has a gap.
Model find_model(std::string_view body, const Dialect& dialect, const LoadtxtOptions& options) {
  Model model = {end_of(body), {}};
  for (Rows rows(body, dialect); rows.next();) {
    if (rows.has_only_separators()) continue;
    const Words cells = rows.cells();
    if (options.skiprows || std::ranges::any_of(cells, is_data)) {
      return {rows.start(), {cells.begin(), cells.end()}};
    }
    const bool has_gap = any_used(cells, options.usecols, &std::string_view::empty);
    model = has_gap ? Model{rows.start(), {cells.begin(), cells.end()}} : Model{end_of(body), {}};
  }
  return model;
}

// The units of pure numbers. Taken for gaps, the row would be as empty as one of mere separators.
bool has_only_dashes(Words row) {
  return std::ranges::all_of(row,
                             [](std::string_view cell) { return cell.empty() || cell == "-"; });
}

void note_names(Head& head, Words row) {
  if (row.size() != head.width) return;
  head.is_named.resize(head.width);
  for (size_t i = 0; i < row.size(); ++i) head.is_named[i] = head.is_named[i] || !row[i].empty();
}

}  // namespace

Head find_head(std::string_view text, std::string_view body, std::string_view delimiter,
               const LoadtxtOptions& options) {
  Head head = {make_dialect(delimiter, options), body};
  const Model model = find_model(body, head.dialect, options);
  head.width = model.cells.size();
  if (Rows skipped(last_line({text.data(), body.data()}), head.dialect); skipped.next()) {
    note_names(head, skipped.cells());
  }
  head.dialect.has_one_column = head.width == 1;

  // Between spaces, a title with a word for each column passes for the header.
  const int most_headings = delimiter.empty() ? 3 : 2;
  int headings = 0;
  const char* first = model.start;
  for (Rows rows({body.data(), model.start}, head.dialect); rows.next();) {
    const Words row = rows.cells();
    if (rows.has_only_separators() || (headings == 0 && is_overflow(row[0]))) continue;
    const bool has_labels = model.is_labelled_by(row, options.usecols);
    if (headings > 0) {
      const bool is_units = has_labels || has_only_dashes(row);
      if (!is_units || model.shares_words_with(row) || ++headings > most_headings) {
        first = rows.start();
        break;
      }
    } else if (has_labels && model.is_spanned_by(row)) {
      headings = 1;
    } else if (row.size() == head.width && !any_used(row, options.usecols, is_label)) {
      first = std::min(first, rows.start());  // Data with gaps, unless a header follows.
      continue;
    }
    first = model.start;
    head.last_title = rows.start();
    note_names(head, row);
  }
  head.data = trim_data({first, end_of(body)}, head.dialect);
  head.line = count_lines({text.data(), first}) + 1;
  return head;
}

}  // namespace weft::detail::io
