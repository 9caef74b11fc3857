#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "weft/array/types/element.h"

// Numbers as NumPy spells them, whatever the locale. `decimal` is the decimal mark.
namespace weft::detail::io {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Most cells are short, and their sign and length are as good as random. A branch on either would
// cost more than the rest of the work, so the next two functions have none.

// Passes over a sign, if the character at `next` is one, and returns whether it is a minus.
inline bool take_sign(const char*& next) {
  const char sign = *next;
  next += static_cast<int>(sign == '-') + static_cast<int>(sign == '+');
  return sign == '-';
}

struct Digits {
  uint64_t value;
  int count;
};

// The digits that start the eight bytes at `first`.
inline Digits leading_digits(const char* first) {
  static_assert(std::endian::native == std::endian::little);
  constexpr uint64_t kEachByte = 0x0101010101010101;
  uint64_t word = 0;
  std::memcpy(&word, first, sizeof(word));
  word ^= '0' * kEachByte;
  const uint64_t above_nine = ((word + 0x76 * kEachByte) | word) & 0x80 * kEachByte;
  const int count = std::countr_zero(above_nine) / 8;
  // Drops the other bytes, in two shifts since there may be eight, and joins ever longer groups.
  word = word << (32 - 4 * count) << (32 - 4 * count);
  word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
  word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
  return {(word * 10000 + (word >> 32)) & 0xffffffff, count};
}

// Each `scan_` function reads the number that starts [first, last), and returns its end, or null.

// Beyond the range of a double are infinity and zero.
const char* scan_any_double(const char* first, const char* last, char decimal, double& value);

// The same. With under eight digits on each side of the mark and no exponent, a number is the
// quotient of two exact doubles, which one division rounds correctly.
inline const char* scan_double(const char* first, const char* last, char decimal, double& value) {
  static constexpr int64_t kPowersOfTen[] = {1,      10,      100,       1000,
                                             10'000, 100'000, 1'000'000, 10'000'000};
  constexpr int kLookahead = 1 + 8 + 1 + 8;
  if (last - first < kLookahead) return scan_any_double(first, last, decimal, value);
  const char* next = first;
  const bool is_negative = take_sign(next);
  const Digits whole = leading_digits(next);
  next += whole.count;
  Digits fraction = {0, 0};
  if (*next == decimal) {
    fraction = leading_digits(++next);
    next += fraction.count;
  }
  if (whole.count == 0 || whole.count == 8 || fraction.count == 8 || *next == 'e' || *next == 'E') {
    return scan_any_double(first, last, decimal, value);
  }
  const int64_t scale = kPowersOfTen[fraction.count];
  const auto digits = static_cast<int64_t>(whole.value * scale + fraction.value);
  const double magnitude = static_cast<double>(digits) / static_cast<double>(scale);
  value = std::bit_cast<double>(std::bit_cast<uint64_t>(magnitude) | uint64_t{is_negative} << 63);
  return next;
}

// Null also if `T` cannot hold the value.
template <Integer T>
const char* scan_integer(const char* first, const char* last, T& value) {
  const bool is_negative = first != last && take_sign(first);
  const Digits start = last - first >= 8 ? leading_digits(first) : Digits{0, 0};
  uint64_t magnitude = start.value;
  const char* next = first + start.count;
  for (; next != last && is_digit(*next); ++next) {
    if (__builtin_mul_overflow(magnitude, 10, &magnitude) ||
        __builtin_add_overflow(magnitude, *next - '0', &magnitude)) {
      return nullptr;
    }
  }
  const uint64_t sign = -uint64_t{is_negative};
  constexpr uint64_t kMax = std::numeric_limits<T>::max();
  const uint64_t limit = std::signed_integral<T> ? kMax + is_negative : kMax & ~sign;
  if (next == first || magnitude > limit) return nullptr;
  value = static_cast<T>((magnitude ^ sign) - sign);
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

// Whether `cell` is the digits of a 64-bit integer, and `value`, its nearest double, is another.
inline bool is_rounded_integer(std::string_view cell, double value) {
  // No integer is rounded below 2^53, which has 16 digits.
  if (cell.size() < 16 || std::abs(value) < 0x1p53) return false;
  const char* const last = cell.data() + cell.size();
  uint64_t magnitude = 0;
  return scan_integer(cell.data() + (value < 0 ? 1 : 0), last, magnitude) == last &&
         (std::abs(value) >= 0x1p64 || static_cast<uint64_t>(std::abs(value)) != magnitude);
}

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
