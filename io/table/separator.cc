#include "weft/io/table/separator.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "weft/io/table/cells.h"
#include "weft/system/fault.h"
#include "weft/system/unicode.h"

namespace weft::detail::io {
namespace {

// In order of precedence: a row with semicolons may hold commas as decimal marks.
constexpr std::pair<std::string_view, std::string_view> kSeparators[] = {
    {"\t", "tabs"}, {";", "semicolons"}, {",", "commas"}};

constexpr int64_t kSampleBytes = 4096;
using Sample = std::vector<std::vector<std::string_view>>;

int64_t rows_wanted(const LoadtxtOptions& options) {
  return std::max<int64_t>(options.max_rows.value_or(INT64_MAX), 1);
}

// The first rows of data. However wide they are, there are two to compare.
Sample sample_of(const Head& head, const LoadtxtOptions& options) {
  Sample sample;
  for (Rows rows(head.data, head.dialect); std::ssize(sample) < rows_wanted(options);) {
    if ((sample.size() > 1 && rows.position() - head.data.data() > kSampleBytes) || !rows.next())
      break;
    sample.emplace_back(rows.cells().begin(), rows.cells().end());
  }
  return sample;
}

bool is_split(Words row) { return row.size() > 1; }
bool has_space(std::string_view cell) { return contains(cell, " "); }

// Whether the separator sets a number or a gap apart. After `1 2`, it may only end the row.
bool has_value(Words row) {
  if (row.back().empty() && has_space(row[0]) && starts_like_number(row[0])) {
    return std::ranges::any_of(row, is_meant_as_number);
  }
  return is_split(row) && std::ranges::any_of(row, is_value);
}

// Whether white space would move a value, as in `Room 101,7`, or make one, as in `12 Main St`.
bool needs_separator(Words row) {
  const auto holds_value = [](std::string_view cell) {
    return is_value(cell) ||
           (starts_like_number(cell) && is_word(cell.substr(cell.rfind(' ') + 1)));
  };
  return std::any_of(std::ranges::find_if(row, has_space), row.end(), holds_value);
}

// Whether some tab has white space or a line end beside it.
bool has_runs_of_tabs(std::string_view data) {
  uint8_t has_run = data.starts_with('\t') || data.ends_with('\t');
  for (size_t i = 1; i < data.size(); ++i) {
    has_run |=
        std::max<uint8_t>(data[i - 1], data[i]) <= ' ' && (data[i - 1] == '\t' || data[i] == '\t');
  }
  return has_run != 0;
}

// Whether the rows are equally wide, and a column with a name or a value also has an empty cell.
// That value may lie anywhere, so the search goes past the sample until it finds one.
bool has_gaps(const Head& head, const LoadtxtOptions& options) {
  std::vector<bool> is_filled = head.is_named;
  std::vector<bool> is_empty(head.width);
  is_filled.resize(head.width);
  bool has_gap = false;
  int64_t count = rows_wanted(options);
  for (Rows rows(head.data, head.dialect); count-- > 0 && rows.next();) {
    if (rows.cells().size() != head.width) return false;
    for (size_t i = 0; i < head.width; ++i) {
      (rows.cells()[i].empty() ? is_empty : is_filled)[i] = true;
      has_gap |= is_empty[i] && is_filled[i];
    }
    if (has_gap && rows.start() - head.data.data() > kSampleBytes) break;
  }
  return has_gap;
}

// The most commas in a row that is split at white space, or 0 unless each could be a decimal mark.
int64_t count_decimal_commas(const Sample& spaced) {
  const auto has_comma = [](std::string_view word) { return contains(word, ","); };
  int64_t most = 0;
  for (const Words row : spaced) {
    for (const std::string_view word : row) {
      if (has_comma(word) && (word.ends_with(',') || !is_meant_as_number(word))) return 0;
    }
    most = std::max<int64_t>(most, std::ranges::count_if(row, has_comma));
  }
  return most;
}

// The first separator that splits every row of its sample, or failing that the first to split any.
std::optional<Split> find_separator(std::string_view text, std::string_view body,
                                    const LoadtxtOptions& options) {
  std::optional<Split> found;
  bool splits_all = false;
  for (const auto& [mark, name] : kSeparators) {
    // Under a wrong delimiter, the search for the end of the header can cover the whole text.
    if (!contains(body, mark)) continue;
    const Head head = find_head(text, body, mark, options);
    // Only quotes can tell a separator from a decimal mark that is the same character.
    if (options.decimal == mark && !contains(first_line(head.data), options.quotechar)) continue;
    const Sample sample = sample_of(head, options);
    if (std::ranges::none_of(sample, has_value)) continue;
    if (found && !std::ranges::all_of(sample, is_split)) continue;
    if (!splits_all) {
      found = Split{head, message("cells are separated by {} (delimiter)", name)};
      splits_all = std::ranges::all_of(sample, is_split);
      if (splits_all && !head.has_only_titles()) break;
    } else if (!head.has_only_titles() || head.line < found->head.line) {
      fail("from line {} on, cells could be separated by {} or by {}; set delimiter", head.line,
           quote(found->head.dialect.delimiter), quote(mark));
    }
  }
  return found;
}

// Adds white space to the file's own separator, wherever NumPy might read the file rightly by it.
std::vector<Split> with_white_space(std::string_view text, Split own,
                                    const LoadtxtOptions& options) {
  const Head& head = own.head;
  const bool is_tabs = head.dialect.delimiter == "\t";
  const bool has_runs = is_tabs && has_runs_of_tabs(head.data);
  if (has_runs && options.filling_values.has_value()) return {own};
  if (has_runs) own.match = Match::width;

  // White space must not take the first row of data for a title.
  const std::string_view top = {head.body.data(), end_of(first_line(head.data))};
  if (find_head(text, top, "", options).data.empty()) return {own};
  Split spaced = {find_head(text, head.body, "", options)};
  const int64_t more_rows = head.has_only_titles() ? head.line - spaced.head.line : 0;

  Sample sample = sample_of(head, options);
  const auto unsplit_rows = static_cast<int64_t>(std::erase_if(sample, std::not_fn(is_split)));
  if (std::ssize(sample) < unsplit_rows + more_rows) return {spaced};

  if (head.dialect.delimiter == "," && !options.decimal && head.is_named.empty() &&
      count_decimal_commas(sample_of(spaced.head, options)) > (head.has_only_titles() ? 0 : 1)) {
    fail("commas in line {} could separate cells or be decimal marks; set delimiter or decimal",
         head.line);
  }
  const auto reads = [&](Words row) { return all_used(row, options.usecols, is_value); };
  if (std::ranges::any_of(sample, reads) &&
      (!is_tabs || std::ranges::all_of(sample, needs_separator))) {
    return {own};
  }
  if (has_runs && has_gaps(head, options)) return {own};

  spaced.match = Match::number_places;
  if (more_rows > 0 || (has_runs && spaced.head.line == head.line)) return {spaced, own};
  return {{head, own.guess, Match::width}, spaced, own};
}

}  // namespace

std::vector<Split> possible_splits(std::string_view text, const LoadtxtOptions& options) {
  const int64_t skiprows = options.skiprows.value_or(0);
  const std::string_view body = skip_lines(text, skiprows);
  if (options.delimiter) return {Split{find_head(text, body, *options.delimiter, options)}};
  if (constexpr std::string_view kKey = "sep="; text.starts_with(kKey)) {
    const std::string_view mark = text.substr(0, text.find_first_of("\r\n")).substr(kKey.size());
    if (is_one_character(mark)) {
      return {Split{find_head(text, skiprows > 0 ? body : skip_lines(text, 1), mark, options),
                    message("cells are separated by {}, as line 1 says (delimiter)", quote(mark))}};
    }
  }
  if (const auto own = find_separator(text, body, options)) {
    return with_white_space(text, *own, options);
  }
  return {Split{find_head(text, body, "", options)}};
}

}  // namespace weft::detail::io
