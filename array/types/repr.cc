#include "weft/array/types/repr.h"

#include <cstdint>

#include "weft/array/base/utf8.h"
#include "weft/array/types/message.h"

namespace weft::detail {
namespace {

bool is_printable(char32_t code) {
  if (code < 0x80) return code >= ' ' && code <= '~';
  if (!is_character(code)) return false;
  // fmt escapes the same Unicode categories as Python.
  std::string character;
  append_utf8(character, code);
  return message("{:?}", character)[1] != '\\';
}

std::string escape(uint32_t code) {
  if (code == '\t') return "\\t";
  if (code == '\n') return "\\n";
  if (code == '\r') return "\\r";
  if (code <= 0xFF) return message("\\x{:02x}", code);
  return code <= 0xFFFF ? message("\\u{:04x}", code) : message("\\U{:08x}", code);
}

// Codes above `highest` are escaped, printable or not.
std::string in_quotes(std::u32string_view text, char32_t highest) {
  const auto holds = [&](char32_t code) { return text.find(code) != std::u32string_view::npos; };
  const char32_t mark = holds('\'') && !holds('"') ? '"' : '\'';
  std::string result(1, static_cast<char>(mark));
  for (const char32_t code : text) {
    if (code == mark || code == '\\') result += '\\';
    if (code <= highest && is_printable(code)) {
      append_utf8(result, code);
    } else {
      result += escape(code);
    }
  }
  return result + static_cast<char>(mark);
}

}  // namespace

std::string repr_of_text(std::u32string_view text) { return in_quotes(text, kLastCodePoint); }

std::string repr_of_bytes(std::string_view bytes) {
  std::u32string codes;
  for (const uint8_t byte : bytes) codes += byte;
  return 'b' + in_quotes(codes, '~');
}

}  // namespace weft::detail
