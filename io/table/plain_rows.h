#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "weft/io/table/cells.h"
#include "weft/io/table/layout.h"
#include "weft/io/table/numbers.h"
#include "weft/io/table/rows.h"

namespace weft::detail::io {

// Reads the common row in one pass, without first splitting it: a line as wide as the first, with a
// number in each wanted column, and no comment or stray quote in any other.
class PlainRows {
 public:
  // `may_round` says that float64 was asked for, even for integers that it cannot hold.
  PlainRows(const TableLayout& layout, bool may_round)
      : marks_{character(layout.dialect.delimiter), character(layout.dialect.quote),
               layout.decimal},
        may_round_(may_round),
        targets_(layout.first_row.size(), kNone) {
    const Dialect& dialect = layout.dialect;
    // A number could run into such a mark, as in `1-2` with "-" for a delimiter.
    const auto is_ambiguous = [&](const std::string& mark) {
      return mark.starts_with(layout.decimal) ||
             mark.find_first_of("0123456789+-(eEnNaAiIfFtTyY") == 0;
    };
    // Without a number to read, a blank line could pass for a row.
    if (dialect.delimiter.size() > 1 || layout.columns.empty() || is_ambiguous(dialect.delimiter) ||
        is_ambiguous(dialect.quote) || std::ranges::any_of(dialect.comments, is_ambiguous)) {
      return;
    }
    for (int64_t target = 0; const int64_t column : layout.columns) {
      const std::optional<int64_t> cell = locate_column(column, std::ssize(targets_));
      if (!cell || targets_[*cell] != kNone) return;
      targets_[*cell] = target++;
    }
    is_possible_ = true;
  }

  // Reads the line at `rows.position()` and returns the start of the next. For any other kind of
  // line it returns null, and may have written to `row`.
  template <class T>
  const char* read(const Rows& rows, const char* end, T* row) const {
    if (!is_possible_) return nullptr;
    // A copy, which the compiler knows that no write to `row` can change.
    const Marks marks = marks_;
    const char* next = rows.position();
    const auto take = [&](int mark) {
      if (next == end || *next != mark) return false;
      ++next;
      return true;
    };
    const auto skip_spaces = [&] {
      while (next != end && (*next == ' ' || *next == '\t') && *next != marks.delimiter) ++next;
    };
    const auto take_delimiter = [&] {
      if (take(marks.delimiter)) return true;
      const char* const cell_end = next;
      skip_spaces();
      return marks.delimiter == kNone ? next != cell_end : take(marks.delimiter);
    };
    for (const int64_t *target = targets_.data(), *last = &targets_.back();; ++target) {
      skip_spaces();
      const bool is_quoted = take(marks.quote);
      const char* const first = next;
      if (*target != kNone) {
        next = scan_number(first, end, marks.decimal, row[*target]);
        if (next == nullptr) return nullptr;
        if constexpr (std::same_as<T, double>) {
          if (is_rounded_integer({first, next}, row[*target]) && !may_round_) return nullptr;
        }
      } else if (is_quoted) {
        while (next != end && *next != marks.quote && !is_line_end(*next)) ++next;
      } else if (marks.delimiter != kNone) {
        next = rows.skip_cell(first);
      } else {
        next = rows.skip_ordinary(first);
        if (next == first) return nullptr;
      }
      if (is_quoted && !take(marks.quote)) return nullptr;
      if (target == last) break;
      if (!take_delimiter()) return nullptr;
    }
    if (take('\n')) return next;
    skip_spaces();
    return next == end || is_line_end(*next) ? next_line(next, end) : nullptr;
  }

 private:
  // Neither a character nor a column.
  static constexpr int kNone = -256;

  static int character(const std::string& mark) { return mark.empty() ? kNone : mark[0]; }

  struct Marks {
    int delimiter;
    int quote;
    char decimal;
  };

  Marks marks_;
  bool may_round_;
  bool is_possible_ = false;
  std::vector<int64_t> targets_;  // For each cell, its column in the result.
};

}  // namespace weft::detail::io
