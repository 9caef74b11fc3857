#include "weft/system/unicode.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "weft/array/types/message.h"

namespace weft::detail::io {
namespace {

constexpr std::u16string_view kCp437UpperHalf =
    u"ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒ"
    u"áíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐"
    u"└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀"
    u"αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0";
static_assert(kCp437UpperHalf.size() == 128);

bool is_control(char32_t code) { return code < 0x20 || (code >= 0x7F && code <= 0x9F); }

// Direction marks, embeddings and isolates, and the line and paragraph separators.
bool moves_text(char32_t code) {
  return code == 0x061C || code == 0x200E || code == 0x200F || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](uint8_t byte) { return byte < 0x80; });
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (!take_code_point(text)) return false;
  }
  return true;
}

std::string from_latin1(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  for (const uint8_t byte : text) append_utf8(result, byte);
  return result;
}

std::string from_cp437(std::string_view text) {
  std::string result;
  for (const uint8_t byte : text) {
    append_utf8(result, byte < 0x80 ? byte : kCp437UpperHalf[byte - 0x80]);
  }
  return result;
}

std::optional<std::string> to_latin1(std::string_view text) {
  std::string result;
  for (const char32_t code : from_utf8(text)) {
    if (code > 0xFF) return std::nullopt;
    result += static_cast<char>(code);
  }
  return result;
}

std::string escape(std::string_view text, size_t longest) {
  std::string result;
  while (!text.empty() && result.size() < longest) {
    const std::optional<char32_t> code = take_code_point(text);
    if (!code) {
      result += message("\\x{:02x}", static_cast<uint8_t>(text[0]));
      text.remove_prefix(1);
    } else if (const size_t named = std::u32string_view(U"\t\n\r").find(*code);
               named != std::u32string_view::npos) {
      result += {'\\', "tnr"[named]};
    } else if (is_control(*code)) {
      result += message("\\x{:02x}", uint32_t{*code});
    } else if (moves_text(*code)) {
      result += message("\\u{:04x}", uint32_t{*code});
    } else {
      append_utf8(result, *code);
    }
  }
  return text.empty() ? result : result + "...";
}

std::string quote(std::string_view text) { return message("'{}'", escape(text)); }

}  // namespace weft::detail::io
