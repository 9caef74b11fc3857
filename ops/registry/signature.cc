#include "weft/ops/registry/signature.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "weft/array/types/message.h"

namespace weft::detail::registry {
namespace {

// The trimmed pieces between the commas that no parentheses enclose.
std::vector<std::string> split(std::string_view text) {
  std::vector<std::string> pieces(1);
  int depth = 0;
  for (const char c : text) {
    if (c == '(' || c == ')') depth += c == '(' ? 1 : -1;
    if (c == ',' && depth == 0) {
      pieces.emplace_back();
    } else if (c != ' ') {
      pieces.back() += c;
    }
  }
  if (pieces.back().empty()) pieces.pop_back();
  return pieces;
}

Value parse_default(const std::string& text) {
  if (text == "None") return none;
  if (text == "True" || text == "False") return text == "True";
  if (text.starts_with('\'')) return text.substr(1, text.size() - 2);
  if (text.starts_with('(')) {
    const std::vector<std::string> pieces = split(text.substr(1, text.size() - 2));
    std::vector<Value> items(pieces.size());
    std::ranges::transform(pieces, items.begin(), parse_default);
    return Value::list(std::move(items));
  }
  if (text.find_first_not_of("-0123456789") == std::string::npos) return std::stoll(text);
  char* end = nullptr;
  const double real = std::strtod(text.c_str(), &end);
  if (*end != '\0') throw std::logic_error(message("a row has the malformed default {}", text));
  return real;
}

}  // namespace

void parse_signature(std::string_view text, std::span<const Kinds> kinds, Function& function) {
  const size_t arrow = text.find("->");
  if (arrow != std::string_view::npos) function.result_names = split(text.substr(arrow + 2));

  bool keyword_only = false;
  for (const std::string& piece : split(text.substr(0, arrow))) {
    if (piece == "*") {
      keyword_only = true;
      continue;
    }
    const size_t equals = piece.find('=');
    const Kinds accepted = kinds[function.parameters.size()];
    Parameter parameter = {.name = piece.substr(0, equals),
                           .kinds = accepted,
                           .default_value = {},
                           .keyword_only = keyword_only,
                           .differentiable = (accepted & (kArray | kArrays)) != 0};
    if (equals != std::string::npos) {
      parameter.default_value = parse_default(piece.substr(equals + 1));
    }
    function.parameters.push_back(std::move(parameter));
  }
}

}  // namespace weft::detail::registry
