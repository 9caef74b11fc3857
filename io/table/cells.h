#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "weft/array/core/dtype.h"

// What a cell holds, if it is not a plain number.
namespace weft::detail::io {

inline constexpr std::string_view kExportAdvice = "export plain numbers as UTF-8 CSV";

using Words = std::span<const std::string_view>;

// The length of the first of `words` that starts `text`, or 0.
size_t prefix_length(std::string_view text, Words words);

// The length of the spreadsheet error, such as #N/A, that starts `text`, or 0.
size_t spreadsheet_error_length(std::string_view text);

// NA, a spreadsheet error or the like. An empty cell is not a mark.
bool is_missing_mark(std::string_view cell);

// True also of numbers that are formatted for people: "$5", "(5.5)", "5 kg".
bool starts_like_number(std::string_view cell);

// What is wrong with a cell that was meant as a number of `dtype`, and what to do about it, to
// follow the cell in a sentence. Nothing if it is just text.
std::optional<std::string> explain_number(std::string_view cell, char decimal, DType dtype);

}  // namespace weft::detail::io
