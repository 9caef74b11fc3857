#include "weft/io/table/separator.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include "weft/io/table/cells.h"
#include "weft/system/fault.h"
#include "weft/system/unicode.h"

namespace weft::detail::io {
namespace {

// The first rows of data under one delimiter.
struct Sample {
  Sample(Head top, int64_t count) : head(std::move(top)) {
    for (Rows next(head.data, head.dialect); count-- > 0 && next.next_filled();) {
      rows.emplace_back(next.cells().begin(), next.cells().end());
      end = next.position();
    }
  }

  Head head;
  std::vector<std::vector<std::string_view>> rows;
  const char* end = nullptr;
};

bool sets_value_apart(Words row) { return row.size() > 1 && std::ranges::any_of(row, is_value); }

bool is_readable(Words row, const LoadtxtOptions& options) {
  return std::ranges::all_of(used_cells(row, options.usecols), is_value);
}

// How many rows have a value in each cell that is read, and their values where the first has.
int64_t count_lined_up(const Sample& sample, const LoadtxtOptions& options) {
  // A comma between spaces is a separator that was overlooked, unless the user says otherwise.
  const bool bars_commas = sample.head.dialect.delimiter.empty() && options.decimal != ",";
  const auto has_comma = [&](std::string_view cell) { return bars_commas && contains(cell, ","); };
  return std::ranges::count_if(sample.rows, [&](Words row) {
    return is_readable(row, options) && lines_up(row, sample.rows[0]) &&
           std::ranges::none_of(used_cells(row, options.usecols), has_comma);
  });
}

[[noreturn]] void refuse(std::string_view text, const Head& head, std::string_view rival) {
  const std::string& mark = head.dialect.delimiter;
  fail("from line {} on, cells could be separated by {} or by {}; set delimiter{}",
       line_at(text, head.data.data()), quote(mark), rival,
       mark == "," ? ", or decimal if the commas are decimal marks" : "");
}

// The first of tab, semicolon and comma that sets values apart and leaves no row in one piece, or
// failing that the first that sets any apart. A row with semicolons may hold decimal commas.
std::optional<Sample> find_own_separator(std::string_view text, std::string_view body,
                                         const LoadtxtOptions& options) {
  constexpr int64_t kSampleBytes = 4096;
  const auto is_split = [&](Words row) { return row.size() > 1 || is_readable(row, options); };
  std::optional<Sample> found;
  for (const std::string_view mark : {"\t", ";", ","}) {
    // Under a wrong delimiter, the search for the end of the header can cover the whole text.
    if (!contains(body, mark)) continue;
    const Head head = find_head(text, body, mark, options);
    // Only quotes can tell a separator from a decimal mark that is the same character.
    if (options.decimal == mark && !contains(first_line(head.data), options.quotechar)) continue;
    const int64_t wanted = std::max<int64_t>(options.max_rows.value_or(INT64_MAX), 1);
    const Sample sample(head, std::min(count_lines(head.data.substr(0, kSampleBytes)) + 1, wanted));
    if (std::ranges::none_of(sample.rows, sets_value_apart)) continue;
    if (!std::ranges::all_of(sample.rows, is_split)) {
      if (!found) found = sample;
    } else if (!found || !std::ranges::all_of(found->rows, is_split)) {
      found = sample;
      if (!head.has_only_titles()) break;
    } else if (!head.has_only_titles() || head.data.size() > found->head.data.size()) {
      refuse(text, found->head, quote(mark));  // This one makes more of the other's titles.
    }
  }
  return found;
}

// Whether runs of tabs only align the columns: the rows differ in width, or a place between tabs
// has neither a name nor a value. The search for that value goes past the sample.
bool is_aligned(const Sample& tabbed, const LoadtxtOptions& options) {
  const Head& head = tabbed.head;
  std::vector<size_t> empty;
  for (size_t i = 0; i < tabbed.rows[0].size(); ++i) {
    if (i >= head.is_named.size() || !head.is_named[i]) empty.push_back(i);
  }
  Rows rows(head.data, head.dialect);
  for (int64_t left = options.max_rows.value_or(INT64_MAX); left-- > 0 && rows.next_filled();) {
    if (rows.cells().size() != tabbed.rows[0].size()) break;
    std::erase_if(empty, [&](size_t i) { return !rows.cells()[i].empty(); });
    if (empty.empty() && rows.position() >= tabbed.end) return false;
  }
  return true;
}

// Whether white space would cut a cell such as `Room 101` or `12 Main St` on its way to a number.
bool cuts_text(Words own, Words spaced, const LoadtxtOptions& options) {
  const auto phrase = std::ranges::find_if(own, [](std::string_view cell) {
    return contains(cell, " ") && (is_label(cell) || is_label(cell.substr(cell.rfind(' ') + 1)));
  });
  const auto is_behind = [&](std::string_view cell) { return cell.data() >= phrase->data(); };
  return phrase != own.end() && std::ranges::any_of(used_cells(spaced, options.usecols), is_behind);
}

// Whether each comma could be a decimal mark, where that would be likely: under a heading without
// commas, or beside another number.
bool may_have_decimal_commas(const Sample& own, const Sample& spaced) {
  const auto is_list = [](std::string_view word) {
    return contains(word, ",") && (word.ends_with(',') || !is_value(word));
  };
  return own.head.dialect.delimiter == "," && own.head.is_named.empty() &&
         (own.head.has_only_titles() || std::ranges::count_if(spaced.rows[0], is_value) > 1) &&
         std::ranges::none_of(spaced.rows | std::views::join, is_list);
}

// Where the two read other cells, white space wins by lining up more rows, if the file's own
// separator gives no table or takes most rows for titles. It wins a tie if tabs align columns.
bool prefers_white_space(std::string_view text, const Sample& own, const Sample& spaced,
                         const LoadtxtOptions& options) {
  const std::string& mark = own.head.dialect.delimiter;
  const bool has_gaps = std::ranges::count(own.rows | std::views::join, "") > 0;
  const bool has_loose_marks = std::ranges::count(spaced.rows[0], mark) > 0;  // As in `1 ; 2`.
  if (has_loose_marks || (has_gaps && options.filling_values.has_value())) return false;

  const int64_t own_rows = count_lined_up(own, options);
  const int64_t lead = count_lined_up(spaced, options) - own_rows;
  const bool start_alike = spaced.head.data.data() == own.head.data.data();
  if (mark == "\t" && has_gaps && lead == 0 && own_rows > 0 && start_alike &&
      !cuts_text(own.rows[0], spaced.rows[0], options) && is_aligned(own, options)) {
    return true;
  }
  const auto reads = [&](Words row) { return is_readable(row, options); };
  const auto is_even = [&](Words row) { return row.size() == own.rows[0].size() && reads(row); };
  const bool is_table = own_rows == std::ssize(own.rows) || std::ranges::all_of(own.rows, is_even);
  const bool has_titles = own.head.has_only_titles();
  if (lead > 0 && (!is_table || (has_titles && lead >= std::ssize(own.rows)))) return true;

  // The separator stays, unless white space makes more of its titles or of its rows.
  const bool hides_rows = has_titles && (!start_alike || !spaced.head.is_named.empty());
  if (own_rows > 0 && (hides_rows ? lead >= 0 || std::ranges::all_of(spaced.rows, reads)
                                  : lead > 0 && start_alike)) {
    refuse(text, own.head, "white space");
  }
  return false;
}

}  // namespace

TableLayout choose_separator(std::string_view text, const LoadtxtOptions& options) {
  const int64_t skiprows = options.skiprows.value_or(0);
  const std::string_view body = skip_lines(text, skiprows);
  if (options.delimiter) return {find_head(text, body, *options.delimiter, options)};
  if (constexpr std::string_view kKey = "sep="; text.starts_with(kKey)) {
    const std::string_view mark = text.substr(0, text.find_first_of("\r\n")).substr(kKey.size());
    if (is_one_character(mark)) {
      return {find_head(text, skiprows > 0 ? body : skip_lines(text, 1), mark, options)};
    }
  }
  const std::optional<Sample> own = find_own_separator(text, body, options);
  if (!own) return {find_head(text, body, "", options)};

  const Sample spaced(find_head(text, {body.data(), own->end}, "", options),
                      2 * std::ssize(own->rows));
  // White space is no rival if it takes a row of the table for a title.
  const bool starts_later = spaced.head.data.data() > own->head.data.data();
  if (spaced.rows.empty() || (starts_later && sets_value_apart(own->rows[0]))) return {own->head};
  const auto read_alike = [&](Words a, Words b) {
    return std::ranges::equal(used_cells(a, options.usecols), used_cells(b, options.usecols));
  };
  if (!std::ranges::equal(own->rows, spaced.rows, read_alike) &&
      prefers_white_space(text, *own, spaced, options)) {
    return {find_head(text, body, "", options)};
  }
  if (!options.decimal && is_readable(spaced.rows[0], options) &&
      may_have_decimal_commas(*own, spaced)) {
    refuse(text, own->head, "white space");
  }
  TableLayout layout = {own->head};
  layout.may_be_spaced = layout.dialect.delimiter == "\t" && !options.filling_values.has_value() &&
                         read_alike(own->rows[0], spaced.rows[0]);
  return layout;
}

}  // namespace weft::detail::io
