#include "weft/io/table/head.h"

#include <algorithm>

#include "weft/io/table/cells.h"

namespace weft::detail::io {
namespace {

Dialect make_dialect(std::string_view delimiter, const LoadtxtOptions& options) {
  const auto& comments = texts_of(options.comments);
  const bool uses_hash = !comments && delimiter != "#" && options.quotechar != "#";
  return {std::string(delimiter), options.quotechar,
          comments.value_or(std::vector<std::string>(uses_hash ? 1 : 0, "#")), uses_hash};
}

// Starts the data at the first row that is surely data, and returns that row.
std::vector<std::string_view> find_model(Head& head, const LoadtxtOptions& options) {
  std::vector<std::string_view> model;
  for (Rows rows(head.body, head.dialect); rows.next_filled();) {
    const bool is_sure = options.skiprows || std::ranges::any_of(rows.cells(), is_data);
    // In a table of nothing but gaps, the last row has to do.
    const bool has_gap = std::ranges::count(used_cells(rows.cells(), options.usecols), "") > 0;
    const Words row = is_sure || has_gap ? rows.cells() : Words();
    model.assign(row.begin(), row.end());
    head.data = {row.empty() ? end_of(head.body) : rows.start(), end_of(head.body)};
    if (is_sure) break;
  }
  return model;
}

// Whether `row` has text where data would have a number. The first column counts only if it is
// read, since it may hold names and numbers alike.
bool labels_a_number(Words row, Words model, const Axes& usecols) {
  for (size_t i = 1; i < std::min(row.size(), model.size()); ++i) {
    if (is_label(row[i]) && is_value(model[i]) && !model[i].empty()) return true;
  }
  return std::ranges::any_of(used_cells(row, usecols), is_label);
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

}  // namespace

Head find_head(std::string_view text, std::string_view body, std::string_view delimiter,
               const LoadtxtOptions& options) {
  Head head = {make_dialect(delimiter, options), body, body.substr(body.size())};
  const std::vector<std::string_view> model = find_model(head, options);
  const auto note_names = [&](Words row) {
    if (row.size() != model.size()) return;
    head.is_named.resize(row.size());
    for (size_t i = 0; i < row.size(); ++i) head.is_named[i] = head.is_named[i] || !row[i].empty();
  };
  if (Rows skipped(last_line({text.data(), body.data()}), head.dialect); skipped.next()) {
    note_names(skipped.cells());
  }

  // Between spaces, a title with a word for each column passes for the header.
  const int most_headings = delimiter.empty() ? 3 : 2;
  int headings = 0;
  const char* const model_start = head.data.data();
  const char* first = model_start;
  for (Rows rows({body.data(), model_start}, head.dialect); rows.next_filled();) {
    const Words row = rows.cells();
    if (headings > 0) {
      if (!is_units(row, model, options.usecols) || ++headings > most_headings) {
        first = rows.start();
        break;
      }
    } else if (is_header(row, model, options.usecols)) {
      headings = 1;
    } else if (row.size() == model.size() &&
               std::ranges::none_of(used_cells(row, options.usecols), is_label)) {
      first = std::min(first, rows.start());  // Data with gaps, unless a header follows.
      continue;
    }
    first = model_start;
    head.last_title = rows.start();
    note_names(row);
  }
  head.data = {first, end_of(body)};
  return head;
}

}  // namespace weft::detail::io
