#include "weft/io/table/separator.h"

#include <algorithm>

#include "weft/io/table/cells.h"
#include "weft/io/table/parse.h"
#include "weft/system/fault.h"

namespace weft::detail::io {
namespace {

using std::ranges::all_of;
using std::ranges::any_of;
using std::ranges::count;
using std::ranges::equal;

bool is_phrase(std::string_view cell) { return contains(cell, " ") && !is_value(cell); }

bool has_gaps(const TableLayout& tabbed, const LoadtxtOptions& options) {
  return options.filling_values.has_value() && contains(tabbed.data, "\t\t");
}

bool is_even(const TableLayout& layout) {
  return all_rows(layout, [&](Words row) { return row.size() == layout.first_row.size(); });
}

bool is_readable(Words row, const Axes& usecols) {
  return !row.empty() && all_of(used_cells(row, usecols.values()), is_value);
}

// Whether `next` may have a try at a text that `failed` has refused. A mere bad cell is an error.
bool gives_way(const TableLayout& failed, const TableLayout& next, const LoadtxtOptions& options) {
  const std::string& mark = failed.dialect.delimiter;
  const auto is_split = [&](Words row) {
    return all_of(used_cells(row, options.usecols.values()),
                  [](std::string_view cell) { return cell != kAbsent && !is_phrase(cell); });
  };
  if (mark.empty()) return !is_even(failed);
  if (!next.dialect.delimiter.empty()) {
    return !all_rows(failed, [](Words row) { return row.size() > 1; });
  }
  if (mark != "\t") return next.data.data() < failed.data.data() || !is_split(failed.first_row);
  if (has_gaps(failed, options)) return false;
  return next.data.data() < failed.data.data() || !is_even(failed) || !all_rows(failed, is_split);
}

std::vector<std::string_view> first_cells(const TableLayout& layout, const Axes& usecols) {
  constexpr int kRows = 64;
  std::vector<std::string_view> cells;
  Rows rows(layout.data, layout.dialect);
  for (int row = 0; row < kRows && rows.next_filled(); ++row) {
    std::ranges::copy(used_cells(rows.cells(), usecols.values()), std::back_inserter(cells));
  }
  return cells;
}

// Whether the runs of tabs only align columns: the rows differ in width, or all have their empty
// cells in the same places, and the header has one too.
bool is_aligned(const TableLayout& tabbed, const TableLayout& spaced, const Axes& usecols) {
  const auto is_steady = [&](Words row) {
    return equal(row, tabbed.first_row, {}, &std::string_view::empty, &std::string_view::empty);
  };
  // White space must not also cut a cell such as `Room 101` on its way to a number.
  std::vector<std::string_view> filled = tabbed.first_row;
  const auto used = [&](Words row) { return used_cells(row, usecols.values()); };
  return std::erase(filled, "") > 0 && equal(used(filled), used(spaced.first_row)) &&
         !equal(used(filled), used(tabbed.first_row)) &&
         (!is_even(tabbed) ||
          ((tabbed.header.empty() || count(tabbed.header, "") > 0) && all_rows(tabbed, is_steady)));
}

// Whether tabs and spaces are mixed: white space gives a regular table, and tabs either give an
// irregular one or join numbers in a table that has nothing else.
bool is_mixed(const TableLayout& tabbed, const TableLayout& spaced) {
  const auto is_regular = [&](Words row) {
    return row.size() == spaced.first_row.size() && lines_up(row, spaced.first_row);
  };
  const auto filled = [](Words row) { return std::ssize(row) - count(row, ""); };
  if (spaced.header.empty() && !tabbed.header.empty()) return false;
  if (!all_rows(spaced, is_regular)) return false;
  return (all_of(spaced.first_row, is_value) && any_of(first_cells(tabbed, none), is_phrase)) ||
         !(is_even(tabbed) ||
           all_rows(tabbed, [&](Words row) { return filled(row) == filled(tabbed.first_row); }));
}

// Whether white space has the first try, although `own` splits some rows.
bool comes_first(const TableLayout& spaced, const TableLayout& own, const LoadtxtOptions& options) {
  const bool has_tabs = own.dialect.delimiter == "\t";
  if (spaced.data.data() >= own.data.data()) {
    return has_tabs && !has_gaps(own, options) &&
           first_cells(own, options.usecols) != first_cells(spaced, options.usecols) &&
           ((!options.filling_values.has_value() && is_aligned(own, spaced, options.usecols)) ||
            is_mixed(own, spaced));
  }
  if (!own.header.empty()) return false;
  // `Day 1` may be a title, but not a row with several numbers, nor half of all rows.
  int64_t titles = 0;
  for (Rows rows({spaced.data.data(), own.data.data()}, spaced.dialect); rows.next();) ++titles;
  return (has_tabs && std::ranges::count_if(spaced.first_row, is_value) > 1) ||
         titles >= count_lines({own.data.data(), end_of(own.body)});
}

// Whether `other` reads every row too, and explains something that `own` does not: a title as data
// or as the header, gaps as alignment, or commas as decimal marks.
bool is_rival(const TableLayout& own, const TableLayout& other, const LoadtxtOptions& options) {
  const std::string& mark = own.dialect.delimiter;
  const auto reads = [&](Words row) { return is_readable(row, options.usecols); };
  if (other.data.data() < own.data.data()) {
    const bool starts_at_header = other.dialect.delimiter.empty() && !own.header.empty() &&
                                  other.data.data() == own.last_title &&
                                  own.header[0].data() >= own.last_title;
    return !starts_at_header && all_rows(other, reads);
  }
  if (mark == "," && options.decimal) return false;
  if (first_cells(own, options.usecols) == first_cells(other, options.usecols)) return false;
  if (own.header.empty() != other.header.empty()) {
    return own.header.empty() && all_rows(other, reads);
  }
  const auto is_list = [&](std::string_view cell) {
    return contains(cell, mark) && (cell.ends_with(',') || !is_value(cell));
  };
  const bool may_be_aligned = mark == "\t" && !options.filling_values.has_value() &&
                              !any_of(first_cells(own, none), is_phrase);
  const bool may_be_decimal = mark == "," && ((own.last_title != nullptr && own.header.empty()) ||
                                              std::ranges::count_if(other.first_row, is_value) > 1);
  return (may_be_aligned || may_be_decimal) && all_rows(other, [&](Words row) {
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
  const auto place = comes_first(spaced, own, options) ? layouts.begin() : layouts.end();
  layouts.insert(place, std::move(spaced));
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
