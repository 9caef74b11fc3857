#include "weft/graph/graphviz.h"

#include <optional>

#include "weft/array/base/utf8.h"
#include "weft/array/types/message.h"
#include "weft/system/program.h"
#include "weft/system/write_file.h"

namespace weft::detail {
namespace {

// Neither a control character nor one that XML forbids, to which Graphviz would pass it on.
bool is_printable(char32_t code) {
  return code >= ' ' && (code < 0x7F || code >= 0xA0) && code != 0xFFFE && code != 0xFFFF;
}

}  // namespace

std::string escape_for_dot(std::string_view text) {
  constexpr int kMostCharacters = 100;
  std::string escaped;
  for (int count = 0; !text.empty(); ++count) {
    if (count == kMostCharacters) return escaped + "…";
    const std::optional<char32_t> code = take_code_point(text);
    if (!code) text.remove_prefix(1);
    // Graphviz expands entities, and escapes such as \N.
    if (code == U'"' || code == U'\\') escaped += '\\';
    append_utf8(escaped, code && is_printable(*code) ? *code : U'\uFFFD');
    if (code == U'&') escaped += "amp;";
  }
  return escaped;
}

void run_graphviz(std::string_view dot, std::string_view format, const std::string& path) {
  constexpr Program kDot = {
      .name = "dot",
      .variable = "WEFT_DOT",
      .package = "Graphviz (`apt install graphviz` or `conda install -c conda-forge graphviz`)"};
  io::write_file(path, [&](const io::Sink& sink) {
    sink(io::as_bytes(draw_with(kDot, {message("-T{}", format)}, dot).picture));
  });
}

}  // namespace weft::detail
