#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "weft/array/base/utf8.h"

namespace weft::detail::io {

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);

// These convert to UTF-8.
std::string from_latin1(std::string_view text);
std::string from_cp437(std::string_view text);

// Converts from UTF-8, or gives nothing if a character is past U+00FF.
std::optional<std::string> to_latin1(std::string_view text);

// Someone else's text, made safe for a terminal: control and direction characters and bytes that
// are not UTF-8 become escapes, and the text is cut after about `longest` bytes.
std::string escape(std::string_view text, size_t longest = 1024);

// The same, in single quotes.
std::string quote(std::string_view text);

}  // namespace weft::detail::io
