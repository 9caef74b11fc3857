#pragma once

#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>

#include "weft/array/array.h"

// Which cells are read, and what one holds if it is not a plain number.
namespace weft::detail::io {

inline constexpr std::string_view kExportAdvice = "export plain numbers as UTF-8 CSV";

using Words = std::span<const std::string_view>;

// Where an entry of `usecols` lies in a row of `count` cells, if it does.
inline std::optional<int64_t> locate_column(int64_t column, int64_t count) {
  if (column < -count || column >= count) return std::nullopt;
  return column < 0 ? column + count : column;
}

// Stands for a cell that a row lacks. It is neither a value nor a label.
inline constexpr std::string_view kAbsent = "\n";

// The cells at `columns`, or all if there are none.
inline auto used_cells(Words row, std::span<const int64_t> columns) {
  return std::views::iota(size_t{0}, columns.empty() ? row.size() : columns.size()) |
         std::views::transform([=](size_t i) {
           const auto at = locate_column(columns.empty() ? i : columns[i], row.size());
           return at ? row[*at] : kAbsent;
         });
}

// The length of the first of `words` that starts `text`, or 0.
size_t prefix_length(std::string_view text, Words words);

// `####`, which a spreadsheet shows for a number that is too wide for its column.
bool is_overflow(std::string_view cell);

// `1.#INF` or `-1.#IND`, as Microsoft's C library used to write, or one rounded to `1.#J`.
bool is_old_non_finite(std::string_view cell);

// NA, a spreadsheet error or the like. An empty cell is not a mark.
bool is_missing_mark(std::string_view cell);

// Whether the cell is a mark or starts like a number, as a date, "$5" and "5 kg" do.
bool is_data(std::string_view cell);

// Whether all of the cell is one number, in any format, or a gap.
bool is_value(std::string_view cell);

// Text that could name a row, a column or a unit. A dash or a dot may stand for a gap instead.
bool is_label(std::string_view cell);

// Whether two rows have their values in the same places. An empty cell matches anything.
bool lines_up(Words a, Words b);

// Why a cell was not read as `dtype`, and what to do about it, to follow the cell in a sentence.
std::string explain_cell(std::string_view cell, char decimal, std::optional<DType> dtype,
                         bool is_in_first_row);

}  // namespace weft::detail::io
