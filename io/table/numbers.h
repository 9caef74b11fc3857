#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "weft/array/core/element.h"

// Numbers as NumPy spells them, whatever the locale. `decimal` is the decimal mark.
namespace weft::detail::io {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Each `scan_` function reads the number that starts [first, last), and returns its end, or null.

// Beyond the range of a double are infinity and zero.
const char* scan_double(const char* first, const char* last, char decimal, double& value);

// Null also if `T` cannot hold the value.
template <Integer T>
const char* scan_integer(const char* first, const char* last, T& value) {
  const bool is_negative = first != last && *first == '-';
  if (is_negative || (first != last && *first == '+')) ++first;
  uint64_t magnitude = 0;
  const char* next = first;
  for (; next != last && is_digit(*next); ++next) {
    if (__builtin_mul_overflow(magnitude, 10, &magnitude) ||
        __builtin_add_overflow(magnitude, *next - '0', &magnitude)) {
      return nullptr;
    }
  }
  using Limits = std::numeric_limits<T>;
  const uint64_t limit = is_negative ? -static_cast<uint64_t>(Limits::min()) : Limits::max();
  if (next == first || magnitude > limit) return nullptr;
  value = static_cast<T>(is_negative ? -magnitude : magnitude);
  return next;
}

// As in NumPy, a bool is read as an int64, and a narrow float as a float64.
template <class T>
const char* scan_number(const char* first, const char* last, char decimal, T& value) {
  if constexpr (Integer<T>) {
    return scan_integer(first, last, value);
  } else if constexpr (std::same_as<T, bool>) {
    int64_t integer = 0;
    const char* end = scan_integer(first, last, integer);
    value = integer != 0;
    return end;
  } else {
    double wide = 0;
    const char* end = scan_double(first, last, decimal, wide);
    value = convert<T>(wide);
    return end;
  }
}

// Whether all of `cell` is a number, of any size.
bool is_number(std::string_view cell, char decimal);

// "-1.50e2" as "-150", worked out exactly. Nothing unless the cell is a whole number. One far
// beyond 64 bits loses some of its final zeros.
std::optional<std::string> as_integer_text(std::string_view cell, char decimal);

// Whether all of `cell` is a number that `T` can hold, which is then in `value`.
template <class T>
bool parse_number(std::string_view cell, char decimal, T& value) {
  const auto parse = [&](std::string_view text) {
    const char* last = text.data() + text.size();
    return !text.empty() && scan_number(text.data(), last, decimal, value) == last;
  };
  if (parse(cell)) return true;
  return std::integral<T> && parse(as_integer_text(cell, decimal).value_or(""));
}

}  // namespace weft::detail::io
