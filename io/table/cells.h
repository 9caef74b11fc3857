#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "weft/array/array.h"
#include "weft/array/core/dtype.h"

// Which cells are read, and what one holds if it is not a plain number.
namespace weft::detail::io {

inline constexpr std::string_view kExportAdvice = "export plain numbers as UTF-8 CSV";

using Words = std::span<const std::string_view>;

// How Microsoft's C library used to start infinity and NaN, as in `1.#INF` and `-1.#IND`. With few
// decimal places it rounded the letters.
inline constexpr std::string_view kOldNonFinites[] = {
    "1.#I", "1.#Q", "1.#S", "1.#J", "1.#R", "1.#$", "1,#I", "1,#Q", "1,#S", "1,#J", "1,#R", "1,#$"};

// Where an entry of `usecols` lies in a row of `count` cells, if it does.
inline std::optional<int64_t> locate_column(int64_t column, int64_t count) {
  if (column < -count || column >= count) return std::nullopt;
  return column < 0 ? column + count : column;
}

// Whether some cell that `usecols` picks from the row passes the test.
template <class Test>
bool any_used(Words row, const Axes& usecols, const Test& test) {
  if (usecols.is_none()) return std::ranges::any_of(row, test);
  return std::ranges::any_of(usecols.values(), [&](int64_t column) {
    const std::optional<int64_t> index = locate_column(column, std::ssize(row));
    return index && std::invoke(test, row[*index]);
  });
}

// Whether the row has every cell that `usecols` picks, and each passes the test.
template <class Test>
bool all_used(Words row, const Axes& usecols, const Test& test) {
  if (usecols.is_none()) return std::ranges::all_of(row, test);
  return std::ranges::all_of(usecols.values(), [&](int64_t column) {
    const std::optional<int64_t> index = locate_column(column, std::ssize(row));
    return index && test(row[*index]);
  });
}

bool is_one_character(std::string_view text);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// The length of the first of `words` that starts `text`, or 0.
size_t prefix_length(std::string_view text, Words words);

// The length of the spreadsheet error, such as #N/A, that starts `text`, or 0.
size_t spreadsheet_error_length(std::string_view text);

// NA, a spreadsheet error or the like. An empty cell is not a mark.
bool is_missing_mark(std::string_view cell);

// True also of numbers that are formatted for people: "$5", "(5.5)", "5 kg".
bool starts_like_number(std::string_view cell);

// Whether all of the cell is one number, with either decimal mark or in a spreadsheet's format.
bool is_meant_as_number(std::string_view cell);

// A number in any format, or a gap.
bool is_value(std::string_view cell);

// `####`, which a spreadsheet shows for a number that is too wide for its column.
bool is_overflow(std::string_view cell);

// Whether a row with this cell is data, and no title or header.
bool is_data(std::string_view cell);

// Text that could name a column or a unit. A dash or a dot may stand for a gap instead.
bool is_label(std::string_view cell);

// Text that starts with a letter.
bool is_word(std::string_view cell);

// What is wrong with a cell that was meant as a number of `dtype`, and what to do about it, to
// follow the cell in a sentence. Nothing if it is just text.
std::optional<std::string> explain_number(std::string_view cell, char decimal, DType dtype);

}  // namespace weft::detail::io
