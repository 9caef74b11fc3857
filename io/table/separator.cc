#include "weft/io/table/separator.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "weft/io/table/cells.h"
#include "weft/io/table/numbers.h"
#include "weft/system/fault.h"

namespace weft::detail::io {
namespace {

struct Separator {
  std::string_view mark;
  std::string_view name;
};
// In order of precedence: a row with semicolons may hold commas as decimal marks.
constexpr Separator kSeparators[] = {{"\t", "tabs"}, {";", "semicolons"}, {",", "commas"}};

bool has_used_columns(size_t width, const Axes& usecols) {
  return usecols.is_none() || std::ranges::all_of(usecols.values(), [&](int64_t column) {
           return locate_column(column, static_cast<int64_t>(width)).has_value();
         });
}

// How many cells from the start of a row settle which ones are read.
int64_t reach_of(const Axes& usecols) {
  if (usecols.is_none()) return INT64_MAX;
  int64_t last = 0;
  for (const int64_t column : usecols.values()) last = std::max(last, column);
  const bool counts_back = std::ranges::any_of(usecols.values(), [](int64_t i) { return i < 0; });
  return counts_back || last == INT64_MAX ? INT64_MAX : last + 1;
}

// The first rows of data, from which the separator is told.
struct Sample {
  int64_t bytes;
  int64_t max_rows;

  // Whether it holds the row that follows `count` others. However wide, there are two to compare.
  bool holds(const Rows& row, int64_t count, const Head& head) const {
    return count < max_rows && (count < 2 || row.start() - head.data.data() < bytes);
  }
};

// What a separator makes of the first rows of data.
struct Split {
  Separator separator;
  Head head;
  int64_t rows = 0;
  int64_t bytes = 0;
  bool has_more_rows = false;
  bool has_value = false;  // A number or a gap, set apart from another cell.
  bool splits_every_row = true;
  bool is_even = true;            // All rows have as many cells.
  bool is_evenly_filled = true;   // As many that are not empty.
  bool has_gap = false;           // An empty cell.
  bool has_true_gap = false;      // One in a column that has a name, or a value in another row.
  bool has_spaced_cell = false;   // One that white space would split, moving those that are read.
  bool has_joined_cells = false;  // One to be read is like `1 2`.

  bool is_tabs() const { return separator.mark == "\t"; }
  bool lacks_header() const { return head.last_title != nullptr && head.is_named.empty(); }
  bool fits() const { return is_even && !lacks_header(); }
  bool may_be_padded() const { return is_tabs() && has_gap && !has_spaced_cell; }
};

Split split_at(const Separator& separator, Head head, const LoadtxtOptions& options,
               Sample sample) {
  Split split = {separator, std::move(head)};
  const int64_t reach = reach_of(options.usecols);
  const auto is_value = [](std::string_view cell) {
    return cell.empty() || is_meant_as_number(cell) || is_missing_mark(cell);
  };
  const auto is_joined = [](std::string_view cell) {
    return has_space(cell) && starts_like_number(cell) && !is_meant_as_number(cell);
  };
  std::vector<std::string_view> first;
  int64_t first_filled = 0;
  for (Rows rows(split.head.data, split.head.dialect);
       split.rows < sample.max_rows && rows.next();) {
    // A column that has been empty so far may have its first value anywhere.
    const bool awaits_value = split.may_be_padded() && split.is_even && !split.has_true_gap &&
                              !options.filling_values.has_value();
    const bool is_sampled = sample.holds(rows, split.rows, split.head);
    split.has_more_rows = !awaits_value && !is_sampled;
    if (split.has_more_rows) break;

    const Words cells = rows.cells();
    if (split.rows++ == 0) {
      first.assign(cells.begin(), cells.end());
      first_filled = std::ssize(first) - std::ranges::count(first, "");
      for (size_t i = 0; i < std::min(first.size(), split.head.is_named.size()); ++i) {
        split.has_true_gap |= first[i].empty() && split.head.is_named[i];
      }
    }
    split.bytes = rows.position() - split.head.data.data();
    split.splits_every_row &= cells.size() > 1;
    split.is_even &= cells.size() == first.size();
    if (!split.has_value && cells.size() > 1)
      split.has_value = std::ranges::any_of(cells, is_value);
    const bool may_have_spaces = is_sampled || contains({rows.start(), rows.position()}, " ");
    int64_t filled = 0;
    for (size_t i = 0; i < cells.size(); ++i) {
      if (split.is_even && cells[i].empty() != first[i].empty()) split.has_true_gap = true;
      if (cells[i].empty()) continue;
      if (filled++ < reach && may_have_spaces && has_space(cells[i])) split.has_spaced_cell = true;
    }
    split.has_gap |= filled < std::ssize(cells);
    split.is_evenly_filled &= filled == first_filled;
    if (split.has_spaced_cell && !split.has_joined_cells) {
      split.has_joined_cells =
          any_used(cells, options.usecols, is_joined) || (filled == 1 && is_joined(cells[0]));
    }
  }
  return split;
}

// What white space makes of the first rows of data.
struct Spacing {
  int64_t rows = 0;
  int64_t rows_with_mark = 0;  // Of the separator that it competes with.
  bool reads = true;           // Each cell to be read is a number.
  bool numbers_align = true;   // All rows have their numbers in the same places.
  bool is_even = true;
  bool commas_are_in_numbers = true;
  bool has_several_commas = false;  // In different cells of a row.
};

Spacing split_at_spaces(const Head& head, std::string_view mark, const Axes& usecols,
                        Sample sample) {
  Spacing spacing;
  const auto is_text = [](std::string_view cell) {
    return !is_number(cell, '.') && !is_missing_mark(cell);
  };
  std::vector<size_t> first_places;
  for (Rows rows(head.data, head.dialect); rows.next() && sample.holds(rows, spacing.rows, head);) {
    const Words cells = rows.cells();
    std::vector<size_t> places;
    int commas = 0;
    for (size_t i = 0; i < cells.size(); ++i) {
      if (!is_text(cells[i])) places.push_back(i);
      if (!contains(cells[i], ",")) continue;
      spacing.commas_are_in_numbers &= is_meant_as_number(cells[i]) && !cells[i].ends_with(',');
      spacing.has_several_commas |= ++commas > 1;
    }
    if (spacing.rows++ == 0) first_places = places;
    spacing.rows_with_mark += contains({rows.start(), rows.position()}, mark) ? 1 : 0;
    spacing.reads &= has_used_columns(cells.size(), usecols) && !any_used(cells, usecols, is_text);
    spacing.numbers_align &= places == first_places;
    spacing.is_even &= cells.size() == head.width;
  }
  return spacing;
}

// Whether NumPy reads the table rightly by white space, although it holds a separator.
bool is_spaced(const Split& split, const Spacing& spacing, const LoadtxtOptions& options) {
  if (!split.fits() && 2 * spacing.rows_with_mark < spacing.rows) return true;
  if (!spacing.reads) return false;
  if (split.has_gap && options.filling_values.has_value()) return false;
  if (split.is_even && split.has_true_gap) return false;
  if (split.may_be_padded()) return split.is_even || spacing.numbers_align;
  const bool separator_fails =
      spacing.rows_with_mark < spacing.rows || (split.is_tabs() && !split.is_evenly_filled) ||
      split.has_joined_cells || !has_used_columns(split.head.width, options.usecols);
  return separator_fails && spacing.numbers_align && spacing.is_even;
}

// The first that splits every row, or failing that the first.
const Split& choose(const std::vector<Split>& splits) {
  const auto chosen = std::ranges::find_if(splits, &Split::splits_every_row);
  if (chosen == splits.end()) return splits.front();
  for (auto other = chosen + 1; other != splits.end() && !chosen->fits(); ++other) {
    const bool has_more_data = other->head.data.data() < chosen->head.data.data();
    if (other->splits_every_row && (other->fits() || has_more_data)) {
      fail("from line {} on, cells could be separated by {} or by {}; set delimiter",
           other->head.line, chosen->separator.name, other->separator.name);
    }
  }
  return *chosen;
}

}  // namespace

Sniffed sniff_separator(std::string_view text, std::string_view body, const LoadtxtOptions& options,
                        int64_t sample_bytes) {
  const Sample sample = {sample_bytes, std::max<int64_t>(options.max_rows.value_or(INT64_MAX), 1)};
  std::vector<Split> splits;
  for (const Separator& separator : kSeparators) {
    // Under a wrong delimiter, the search for the end of the header can cover the whole text.
    if (!contains(body, separator.mark)) continue;
    Head head = find_head(text, body, separator.mark, options);
    // Only quotes can tell a separator from a decimal mark that is the same character.
    if (options.decimal == separator.mark && !contains(first_line(head.data), options.quotechar)) {
      continue;
    }
    Split split = split_at(separator, std::move(head), options, sample);
    if (!split.has_value) continue;
    splits.push_back(std::move(split));
    if (splits.back().splits_every_row && splits.back().fits()) break;
  }
  if (splits.empty()) return {find_head(text, body, "", options)};

  const Split& split = choose(splits);
  const int64_t line = split.head.line;
  // White space is out of the question if it takes the first row of data for a title.
  const std::string_view top = {body.data(), end_of(first_line(split.head.data))};
  if (!find_head(text, top, "", options).data.empty()) {
    Head head = find_head(text, body, "", options);
    // Rows that differ in length are compared as far as they were seen.
    const int64_t seen =
        split.is_even ? 0 : split.bytes + (split.head.data.data() - head.data.data());
    const Spacing spacing = split_at_spaces(head, split.separator.mark, options.usecols,
                                            {std::max(seen, kSampleBytes), sample.max_rows});
    if (is_spaced(split, spacing, options)) return {std::move(head)};
    if (split.separator.mark == "," && !options.decimal && spacing.commas_are_in_numbers &&
        (split.lacks_header() || (spacing.has_several_commas && split.head.is_named.empty()))) {
      fail(
          "from line {} on, commas could separate cells or be decimal marks; set delimiter or "
          "decimal",
          line);
    }
  }
  if (split.is_tabs() && split.has_gap && !split.is_even && !options.usecols.is_none() &&
      !options.filling_values.has_value()) {
    fail(
        "from line {} on, rows differ in length, and tabs could mark gaps or align columns; set "
        "delimiter",
        line);
  }
  return {split.head, split.separator.name,
          split.is_tabs() && split.is_even && split.has_more_rows};
}

}  // namespace weft::detail::io
