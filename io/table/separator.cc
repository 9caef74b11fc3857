#include "weft/io/table/separator.h"

#include <algorithm>

#include "weft/io/table/cells.h"
#include "weft/io/table/parse.h"
#include "weft/system/fault.h"

namespace weft::detail::io {
namespace {

using std::ranges::all_of;
using std::ranges::any_of;

bool is_readable(Words row, const Axes& usecols) {
  return !row.empty() && all_of(used_cells(row, usecols.values()), is_value);
}

bool read_alike(Words a, Words b, const Axes& usecols) {
  return std::ranges::equal(used_cells(a, usecols.values()), used_cells(b, usecols.values()));
}

// Whether the runs of tabs only align columns: the rows differ in width, or all have their empty
// cells in the same places, and the header has one there too.
bool is_aligned(const TableLayout& tabbed, const TableLayout& spaced, const Axes& usecols) {
  std::vector<std::string_view> filled = tabbed.first_row;
  // White space must not also cut a cell such as `Room 101` on its way to a number.
  if (std::erase(filled, "") == 0 || read_alike(tabbed.first_row, spaced.first_row, usecols) ||
      !(all_of(spaced.first_row, is_value) || read_alike(filled, spaced.first_row, usecols))) {
    return false;
  }
  bool is_steady = tabbed.header.empty() || std::ranges::count(tabbed.header, "") > 0;
  const bool is_even = all_rows(tabbed, [&](Words row) {
    is_steady &= std::ranges::equal(row, tabbed.first_row, {}, &std::string_view::empty,
                                    &std::string_view::empty);
    return row.size() == tabbed.first_row.size();
  });
  return !is_even || is_steady;
}

// Whether `next` may have a try at a text that `failed` has refused. A mere bad cell is an error.
bool gives_way(const TableLayout& failed, const TableLayout& next, const LoadtxtOptions& options) {
  const std::string& mark = failed.dialect.delimiter;
  const auto is_even = [&](Words row) { return row.size() == failed.first_row.size(); };
  const auto is_split = [&](Words row) {
    return all_of(used_cells(row, options.usecols.values()), [](std::string_view cell) {
      return cell != kAbsent && (!contains(cell, " ") || is_value(cell));
    });
  };
  if (mark.empty()) return !all_rows(failed, is_even);
  if (!next.dialect.delimiter.empty()) {
    return !all_rows(failed, [](Words row) { return row.size() > 1; });
  }
  if (mark != "\t") return next.data.data() < failed.data.data() || !is_split(failed.first_row);
  if (options.filling_values.has_value() && contains(failed.data, "\t\t")) return false;
  return next.data.data() < failed.data.data() ||
         !all_rows(failed, [&](Words row) { return is_even(row) && is_split(row); });
}

std::vector<std::string_view> first_cells(const TableLayout& layout, const Axes& usecols) {
  constexpr int kRows = 64;
  std::vector<std::string_view> cells;
  Rows rows(layout.data, layout.dialect);
  for (int count = 0; count < kRows && rows.next_filled(); ++count) {
    std::ranges::copy(used_cells(rows.cells(), usecols.values()), std::back_inserter(cells));
  }
  return cells;
}

// Whether `other` reads every row too, and explains something that `own` does not: a title as data
// or as the header, a gap, or numbers that `own` hides or cuts, as in `bob 67<tab>43` or `1,5 2,5`.
bool is_rival(const TableLayout& own, const TableLayout& other, const LoadtxtOptions& options) {
  const std::string& mark = own.dialect.delimiter;
  const auto reads = [&](Words row) { return is_readable(row, options.usecols); };
  if (other.data.data() < own.data.data()) return all_rows(other, reads);
  if (mark == "," && options.decimal) return false;
  if (first_cells(own, options.usecols) == first_cells(other, options.usecols)) return false;
  if (own.header.empty() != other.header.empty()) {
    return own.header.empty() && all_rows(other, reads);
  }
  const auto is_odd = [&](std::string_view cell) {
    if (cell.empty()) return mark == "\t" && !options.filling_values.has_value();
    Rows words(cell, other.dialect);
    return words.next() && words.cells().size() > 1 && any_of(words.cells(), is_value);
  };
  const auto is_list = [&](std::string_view cell) {
    return contains(cell, mark) && (cell.ends_with(',') || !is_value(cell));
  };
  const bool may_be_one_column = mark == "," && own.last_title != nullptr && own.header.empty();
  return (may_be_one_column || (std::ranges::count_if(other.first_row, is_value) > 1 &&
                                any_of(first_cells(own, none), is_odd))) &&
         all_rows(other, [&](Words row) {
           return reads(row) && lines_up(row, other.first_row) && !any_of(row, is_list);
         });
}

}  // namespace

std::vector<TableLayout> possible_layouts(std::string_view text, const LoadtxtOptions& options) {
  const std::string_view top = text.substr(0, text.find_first_of("\r\n"));
  const bool is_declared =
      !options.delimiter && top.starts_with("sep=") && is_one_character(top.substr(4));
  const std::string_view body =
      skip_lines(text, std::max<int64_t>(options.skiprows.value_or(0), is_declared));
  // No later layout may take a row that an earlier one reads for a title.
  const char* last_start = end_of(text);
  const auto split_at = [&](std::string_view mark) {
    return find_data(text, body, last_start, mark, options);
  };
  if (options.delimiter || is_declared) {
    return {split_at(options.delimiter ? *options.delimiter : top.substr(4))};
  }

  // In order of precedence: a row with semicolons may hold decimal commas.
  std::vector<TableLayout> layouts;
  for (const std::string_view mark : {"\t", ";", ","}) {
    if (!contains({body.data(), next_line(last_start, end_of(text))}, mark)) continue;
    TableLayout own = split_at(mark);
    if (std::max(own.first_row.size(), own.header.size()) < 2) continue;
    if (!any_of(first_cells(own, none), is_value)) continue;
    // Only quotes can tell a separator from a decimal mark that is the same character.
    if (options.decimal == mark && !contains(first_line(own.data), options.quotechar)) continue;
    if (is_readable(own.first_row, options.usecols)) last_start = own.data.data();
    layouts.push_back(std::move(own));
  }
  if (layouts.empty()) return {split_at("")};
  const TableLayout& own = layouts[0];
  last_start = std::min(last_start, own.data.data());
  TableLayout spaced = split_at("");
  if (!spaced.first_row.empty() && !any_of(spaced.first_row, is_data)) {
    // Between spaces, a header below a title may pass for a bad row of data.
    spaced =
        find_data(text, skip_lines({spaced.data.data(), end_of(text)}, 1), last_start, "", options);
  }
  if (!is_readable(spaced.first_row, options.usecols)) return layouts;
  // `Day 1` may be a title, but not a row with several numbers.
  const bool comes_first =
      own.dialect.delimiter == "\t" &&
      (spaced.data.data() < own.data.data()
           ? own.header.empty() && std::ranges::count_if(spaced.first_row, is_value) > 1
           : !options.filling_values.has_value() && is_aligned(own, spaced, options.usecols));
  layouts.insert(comes_first ? layouts.begin() : layouts.end(), std::move(spaced));
  return layouts;
}

Table parse_text(std::string_view text, const LoadtxtOptions& options) {
  std::vector<TableLayout> layouts = possible_layouts(text, options);
  const TableLayout* failed = nullptr;
  std::string error;
  for (TableLayout& layout : layouts) {
    if (failed != nullptr && !gives_way(*failed, layout, options)) continue;
    try {
      const std::vector<std::string> guesses = complete(layout, options);
      const Table table = {parse_table(layout, options), guesses};
      const std::string& mark = layout.dialect.delimiter;
      const auto rival = std::ranges::find_if(layouts, [&](const TableLayout& other) {
        return !mark.empty() && &other != &layout && is_rival(layout, other, options);
      });
      if (rival == layouts.end()) return table;
      error = message("from line {} on, cells could be separated by {} or by {}; set delimiter{}",
                      line_at(text, rival->data.data()), name_of_delimiter(mark),
                      name_of_delimiter(rival->dialect.delimiter),
                      mark == "," ? ", or decimal if the commas are decimal marks" : "");
      break;
    } catch (const Fault& fault) {
      failed = &layout;
      error = fault.what();
    }
  }
  throw Fault(error);
}

}  // namespace weft::detail::io
