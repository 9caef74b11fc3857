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

// Rows that are looked at to find a separator. One further down that does not fit it is an error.
constexpr int kSampledRows = 64;

bool is_phrase(std::string_view cell) { return contains(cell, " ") && !is_value(cell); }

bool is_readable(Words row, const Axes& usecols) {
  return !row.empty() && all_of(used_cells(row, usecols.values()), is_value);
}

std::vector<std::string_view> first_cells(const TableLayout& layout, const Axes& usecols) {
  std::vector<std::string_view> cells;
  Rows rows(layout.data, layout.dialect);
  for (int row = 0; row < kSampledRows && rows.next(); ++row) {
    std::ranges::copy(used_cells(rows.cells(), usecols.values()), std::back_inserter(cells));
  }
  return cells;
}

// How many more rows the mark splits than it leaves whole, or -1 if it sets off no
// number, as in `Doe,Jane 3 4`.
int64_t majority(const TableLayout& layout) {
  int64_t lead = 0;
  bool has_number = false;
  Rows rows(layout.data, layout.dialect);
  for (int row = 0; row < kSampledRows && rows.next(); ++row) {
    lead += rows.cells().size() > 1 ? 1 : is_value(rows.cells()[0]) ? 0 : -1;
    has_number =
        has_number || any_of(rows.cells(), is_value) || any_of(rows.cells().subspan(1), is_data);
  }
  return has_number ? lead : -1;
}

// Whether there is a space, or a tab beside a tab or a line end. If not, tabs split as white space.
bool has_padding(std::string_view text) {
  uint8_t found = text.starts_with('\t') || text.ends_with('\t');
  for (size_t i = 1; i < text.size(); ++i) {
    const uint8_t a = text[i - 1];
    const uint8_t b = text[i];
    found |= (b == ' ') | ((std::max(a, b) <= ' ') & ((a == '\t') | (b == '\t')));
  }
  return found != 0;
}

// Whether tabs are mere white space: they neither keep a cell such as `New York` together, nor
// mark gaps.
bool tabs_only_pad(const TableLayout& tabbed, const TableLayout& spaced,
                   const LoadtxtOptions& options) {
  if (!has_padding(tabbed.data)) return false;
  const auto columns = options.usecols.values();
  const bool needs_all = columns.empty() || std::ranges::min(columns) < 0;
  const int64_t last = needs_all ? INT64_MAX : std::ranges::max(columns);
  const Words first = tabbed.first_row;
  const auto filled = [](Words row) { return std::ssize(row) - count(row, ""); };
  // Up to the last column that is read:
  bool has_blank = false;
  bool has_name = false;       // `New York` or a date, in a column that is left out.
  bool has_thousands = false;  // `1 234`
  // In the columns that are read:
  bool has_absent = false;
  bool has_words = false;
  bool has_misfit = false;  // A cell is empty, or ends with a number of its own.
  // The rows have:
  bool same_tabs = true;
  bool same_filled = true;
  bool same_blanks = true;
  Rows rows(tabbed.data, tabbed.dialect);
  // Names between even tabs settle it. Otherwise any row may.
  for (int64_t seen = 0; (seen < kSampledRows || !has_name || !same_tabs) && rows.next(); ++seen) {
    const Words row = rows.cells();
    for (int64_t i = 0, passed = 0; i < std::ssize(row) && passed <= last; ++i) {
      has_blank |= i <= last && row[i].empty();
      passed += row[i].empty() ? 0 : 1;
      if (!contains(row[i], " ")) continue;
      const auto is_here = [&](int64_t at) { return locate_column(at, std::ssize(row)) == i; };
      has_thousands |= is_value(row[i]);
      has_name |= !columns.empty() && !any_of(columns, is_here);
    }
    if (!rows.is_filled()) continue;
    has_absent |= count(used_cells(row, columns), kAbsent) > 0;
    has_words |= any_of(used_cells(row, columns), is_phrase);
    has_misfit |= any_of(used_cells(row, columns), [](std::string_view cell) {
      return cell.empty() || (is_phrase(cell) && is_value(cell.substr(cell.rfind(' ') + 1)));
    });
    same_tabs &= row.size() == first.size();
    same_filled &= filled(row) == filled(first);
    same_blanks &= equal(row, first, {}, &std::string_view::empty, &std::string_view::empty);
  }
  if (has_blank && options.filling_values.has_value()) return false;
  if (has_absent || (has_words && !has_name)) return true;
  if (has_blank && !has_name && !same_tabs) return true;
  if (!has_name && !has_thousands) {
    return has_blank && same_blanks && (tabbed.header.empty() || count(tabbed.header, "") > 0);
  }
  // A space separates after all if only white space gives a regular table, or if it joins numbers
  // in a table that has nothing else.
  const bool joins_numbers =
      all_of(spaced.first_row, is_value) && any_of(first_cells(tabbed, none), is_phrase);
  return (joins_numbers || (!same_tabs && (!same_filled || has_misfit))) &&
         (tabbed.header.empty() || !spaced.header.empty()) && all_rows(spaced, [&](Words row) {
           return row.size() == spaced.first_row.size() && lines_up(row, spaced.first_row);
         });
}

// Whether white space is the separator, although `own` splits some rows.
bool is_spaced(const TableLayout& own, const TableLayout& spaced, const LoadtxtOptions& options) {
  const bool has_tabs = own.dialect.delimiter == "\t";
  // Rows that only white space reads are titles above a header, and otherwise count against `own`.
  int64_t unsplit = 0;
  if (spaced.data.data() < own.data.data()) {
    if (!own.header.empty()) return false;
    if (has_tabs && std::ranges::count_if(spaced.first_row, is_value) > 1) return true;
    for (Rows rows({spaced.data.data(), own.data.data()}, spaced.dialect); rows.next();) ++unsplit;
  }
  if (majority(own) <= unsplit) return true;
  if (!has_tabs) return count(used_cells(own.first_row, options.usecols.values()), kAbsent) > 0;
  return (unsplit == 0 || !is_readable(own.first_row, options.usecols)) &&
         tabs_only_pad(own, spaced, options);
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

// A mark that sets off no number is still the separator if only it fits the header to the rows.
void check_header(const TableLayout& spaced) {
  if (spaced.last_title == nullptr || !spaced.header.empty()) return;
  for (const char* mark : {"\t", ";", ","}) {
    Dialect dialect = spaced.dialect;
    dialect.delimiter = mark;
    Rows rows({spaced.last_title, end_of(spaced.data)}, dialect);
    const size_t width = rows.next() ? rows.cells().size() : 0;
    if (width > 1 && rows.next() && rows.cells().size() == width &&
        !any_of(rows.cells(), is_data)) {
      fail("line {} is split by {} as its header is, but then has no number; set delimiter",
           line_at(spaced.text, rows.start()), name_of_delimiter(mark));
    }
  }
}

// These take the columns of `usecols` for numbers.
std::vector<TableLayout> layouts_of_numbers(std::string_view text, const LoadtxtOptions& options) {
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
    if (std::max(own.first_row.size(), own.header.size()) < 2 || majority(own) < 0) continue;
    // Only quotes can tell a separator from a decimal mark that is the same character.
    if (options.decimal == mark && !contains(first_line(own.data), options.quotechar)) continue;
    if (is_readable(own.first_row, options.usecols)) last_start = own.data.data();
    layouts.push_back(std::move(own));
  }
  if (layouts.empty()) return {split_at("")};
  std::ranges::stable_partition(layouts, [](const TableLayout& own) { return majority(own) > 0; });
  last_start = std::min(last_start, layouts[0].data.data());
  TableLayout spaced = split_at("");
  if (!spaced.first_row.empty() && !any_of(spaced.first_row, is_data)) {
    // Between spaces, a header below a title may pass for a bad row of data.
    spaced =
        find_data(text, skip_lines({spaced.data.data(), end_of(text)}, 1), last_start, "", options);
  }
  if (!is_readable(spaced.first_row, options.usecols)) return layouts;
  const auto place = is_spaced(layouts[0], spaced, options) ? layouts.begin() : layouts.end();
  layouts.insert(place, std::move(spaced));
  return layouts;
}

// Those that have more numbers than other text. Gaps count as neither.
std::vector<int64_t> columns_of_numbers(const TableLayout& layout) {
  std::vector<int> leads(layout.first_row.size());
  Rows rows(layout.data, layout.dialect);
  for (int row = 0; row < kSampledRows && rows.next(); ++row) {
    for (size_t i = 0; i < std::min(leads.size(), rows.cells().size()); ++i) {
      const std::string_view cell = rows.cells()[i];
      if (!cell.empty() && !is_missing_mark(cell)) leads[i] += is_value(cell) ? 1 : -1;
    }
  }
  std::vector<int64_t> columns;
  for (int64_t i = 0; i < std::ssize(leads); ++i) {
    if (leads[i] > 0) columns.push_back(i);
  }
  return columns;
}

// The first mark that splits the first row. It is for a table that has no number to set off.
std::optional<std::string> separator_of_words(const TableLayout& spaced) {
  for (const char* mark : {"\t", ";", ","}) {
    Dialect dialect = spaced.dialect;
    dialect.delimiter = mark;
    if (Rows rows(spaced.body, dialect); rows.next() && rows.cells().size() > 1) return mark;
  }
  return std::nullopt;
}

// Whether a row of several words, such as `New York`, follows a skipped header of one.
bool is_under_one_word(const TableLayout& spaced) {
  size_t words = 0;
  for (Rows header({spaced.text.data(), spaced.body.data()}, spaced.dialect);
       header.next_filled();) {
    words = header.cells().size();
  }
  Rows rows(spaced.body, spaced.dialect);
  return words == 1 && rows.next_filled() && rows.cells().size() > 1;
}

// The options to guess the layout with. For strings, they are those of a call for the table's
// numbers, so that the two calls find the same rows.
LoadtxtOptions for_guessing(std::string_view text, LoadtxtOptions options) {
  if (!reads_strings(options)) return options;
  options.usecols = none;
  const TableLayout layout = layouts_of_numbers(text, options)[0];
  const std::vector<int64_t> numbers = columns_of_numbers(layout);
  if (!numbers.empty()) options.usecols = numbers;
  if (options.delimiter || !layout.dialect.delimiter.empty()) return options;
  const std::optional<std::string> mark = separator_of_words(layout);
  if (mark && numbers.empty()) {
    options.delimiter = mark;
  } else if (mark ? *mark != "\t" : numbers.empty() && is_under_one_word(layout)) {
    fail("from line {} on, a space may be a part of the text or separate cells; set delimiter",
         line_at(text, layout.body.data()));
  }
  return options;
}

}  // namespace

std::vector<TableLayout> possible_layouts(std::string_view text, const LoadtxtOptions& options) {
  return layouts_of_numbers(text, for_guessing(text, options));
}

Table parse_text(std::string_view text, const LoadtxtOptions& options) {
  const LoadtxtOptions guessing = for_guessing(text, options);
  std::vector<TableLayout> layouts = layouts_of_numbers(text, guessing);
  TableLayout& layout = layouts[0];
  if (reads_strings(options) && !options.skiprows && guessing.usecols.is_none() &&
      Rows(layout.body, layout.dialect).next_filled()) {
    fail("no number shows where the data starts; set skiprows to the lines of the header, or to 0");
  }
  const std::vector<std::string> guesses = complete(layout, guessing);
  if (reads_strings(options)) layout.columns = choose_columns(layout, options.usecols);
  const Table table = {parse_table(layout, options), guesses};
  const std::string& mark = layout.dialect.delimiter;
  if (mark.empty()) {
    if (!guessing.delimiter) check_header(layout);
    return table;
  }
  for (const TableLayout& other : std::span(layouts).subspan(1)) {
    if (!is_rival(layout, other, guessing)) continue;
    fail("from line {} on, cells could be separated by {} or by {}; set delimiter{}",
         line_at(text, other.data.data()), name_of_delimiter(mark),
         name_of_delimiter(other.dialect.delimiter),
         mark == "," ? ", or decimal if the commas are decimal marks" : "");
  }
  return table;
}

}  // namespace weft::detail::io
