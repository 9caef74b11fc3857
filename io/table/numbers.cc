#include "weft/io/table/numbers.h"

#include <fast_float/fast_float.h>

#include <algorithm>

namespace weft::detail::io {

// Flattening lets the compiler drop the formats that are not asked for.
[[gnu::flatten]] const char* scan_any_double(const char* first, const char* last, char decimal,
                                             double& value) {
  using fast_float::chars_format;
  const fast_float::parse_options options(chars_format::general | chars_format::allow_leading_plus,
                                          decimal);
  const auto [end, error] = fast_float::from_chars_float_advanced(first, last, value, options);
  // A range error comes with the infinity or the zero that NumPy gives.
  return error == std::errc::invalid_argument ? nullptr : end;
}

bool is_number(std::string_view cell, char decimal) {
  double value = 0;
  const char* last = cell.data() + cell.size();
  return !cell.empty() && scan_any_double(cell.data(), last, decimal, value) == last;
}

std::optional<std::string> as_integer_text(std::string_view cell, char decimal) {
  constexpr int64_t kEnoughZeros = 20;
  if (!is_number(cell, decimal) || cell.find_first_of("nN") != std::string_view::npos) {
    return std::nullopt;
  }
  const std::string_view mantissa = cell.substr(0, cell.find_first_of("eE"));
  int32_t exponent = 0;
  if (mantissa.size() < cell.size() &&
      !scan_integer(&cell[mantissa.size() + 1], cell.data() + cell.size(), exponent)) {
    return std::nullopt;
  }
  std::string digits(mantissa);
  int64_t zeros = exponent;
  if (const size_t mark = digits.find(decimal); mark != std::string::npos) {
    digits.erase(mark, 1);
    zeros -= static_cast<int64_t>(digits.size() - mark);
  }
  if (digits.find_first_of("123456789") == std::string::npos) return "0";
  for (; digits.back() == '0'; digits.pop_back()) ++zeros;
  if (zeros < 0) return std::nullopt;
  return digits.append(std::min(zeros, kEnoughZeros), '0');
}

}  // namespace weft::detail::io
