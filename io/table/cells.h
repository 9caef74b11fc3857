#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>

#include "weft/array/array.h"

// Which cells are read, and what one holds if it is not a plain number.
namespace weft::detail::io {

inline constexpr std::string_view kExportAdvice = "export plain numbers as UTF-8 CSV";

// How Microsoft's C library used to start infinity and NaN, as in `1.#INF` and `-1.#IND`. With few
// decimal places it rounded the letters.
inline constexpr std::string_view kOldNonFinites[] = {
    "1.#I", "1.#Q", "1.#S", "1.#J", "1.#R", "1.#$", "1,#I", "1,#Q", "1,#S", "1,#J", "1,#R", "1,#$"};

using Words = std::span<const std::string_view>;

// Where an entry of `usecols` lies in a row of `count` cells, if it does.
inline std::optional<int64_t> locate_column(int64_t column, int64_t count) {
  if (column < -count || column >= count) return std::nullopt;
  return column < 0 ? column + count : column;
}

// The cells that `usecols` picks. One that the row lacks is a dash: neither a value nor a label.
inline auto used_cells(Words row, const Axes& usecols) {
  const int count = usecols.is_none() ? static_cast<int>(row.size()) : usecols.values().size();
  return std::views::iota(0, count) | std::views::transform([row, &usecols](int i) {
           const auto at = locate_column(usecols.is_none() ? i : usecols.values()[i], row.size());
           return at ? row[*at] : "-";
         });
}

// The length of the first of `words` that starts `text`, or 0.
size_t prefix_length(std::string_view text, Words words);

// The length of the spreadsheet error, such as #N/A, that starts `text`, or 0.
size_t spreadsheet_error_length(std::string_view text);

// `####`, which a spreadsheet shows for a number that is too wide for its column.
bool is_overflow(std::string_view cell);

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

// What is wrong with a cell that was meant as a number of `dtype`, and what to do about it, to
// follow the cell in a sentence. Nothing if it is just text.
std::optional<std::string> explain_number(std::string_view cell, char decimal, DType dtype);

}  // namespace weft::detail::io
