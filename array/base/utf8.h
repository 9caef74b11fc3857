#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace weft::detail {

inline constexpr char32_t kLastCodePoint = 0x10FFFF;

// Whether UTF-8 can hold the code: it is in range, and no surrogate.
constexpr bool is_character(char32_t code) {
  return code <= kLastCodePoint && (code < 0xD800 || code > 0xDFFF);
}

// Removes the first character of `text`, or if it is malformed leaves the text alone.
std::optional<char32_t> take_code_point(std::string_view& text);

void append_utf8(std::string& text, char32_t code_point);

// These two need well-formed text.
std::u32string from_utf8(std::string_view text);
size_t count_characters(std::string_view text);

}  // namespace weft::detail
