#include "weft/array/base/utf8.h"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace weft::detail {
namespace {

// The lowest code point that needs one, two, three and four bytes.
constexpr char32_t kFirstOfLength[] = {0, 0x80, 0x800, 0x10000};

}  // namespace

std::optional<char32_t> take_code_point(std::string_view& text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  const int ones = std::countl_one(lead);
  const size_t length = std::max(ones, 1);
  if (ones == 1 || ones > 4 || length > text.size()) return std::nullopt;
  char32_t code = lead & (0x7F >> ones);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) return std::nullopt;
    code = code << 6 | (next & 0x3F);
  }
  if (code < kFirstOfLength[length - 1] || !is_character(code)) return std::nullopt;
  text.remove_prefix(length);
  return code;
}

void append_utf8(std::string& text, char32_t code_point) {
  constexpr uint8_t kLeads[] = {0, 0xC0, 0xE0, 0xF0};
  int more = 0;
  while (more < 3 && code_point >= kFirstOfLength[more + 1]) ++more;
  text += static_cast<char>(kLeads[more] | code_point >> (6 * more));
  while (more-- > 0) text += static_cast<char>(0x80 | (code_point >> (6 * more) & 0x3F));
}

std::u32string from_utf8(std::string_view text) {
  std::u32string codes;
  while (!text.empty()) codes += take_code_point(text).value();
  return codes;
}

size_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace weft::detail
