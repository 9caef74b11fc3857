#pragma once

#include <string>
#include <string_view>

namespace weft::detail::io {

inline constexpr char32_t kLastCodePoint = 0x10FFFF;

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);

void append_utf8(std::string& text, char32_t code_point);

// These convert to UTF-8.
std::string from_latin1(std::string_view text);
std::string from_cp437(std::string_view text);

// Someone else's text, made safe for a terminal: control and direction characters and bytes that
// are not UTF-8 become escapes, and very long text is cut.
std::string escape(std::string_view text);

// The same, in single quotes.
std::string quote(std::string_view text);

}  // namespace weft::detail::io
