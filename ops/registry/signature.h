#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "weft/ops/registry/function.h"

namespace weft::detail::registry {

// A parameter list in Python's notation, as a template argument. The names of a struct result
// follow an arrow:
//
//   "a, bins=10, *, range=None, density=False -> counts, edges"
//
// A default is None, True, False, a number, a 'string' or a (tuple) of those.
template <size_t kSize>
struct Signature {
  constexpr Signature(const char (&literal)[kSize]) {  // Implicit, so that rows hold bare strings.
    size_t* section = &positional;
    bool in_item = false;
    int depth = 0;
    for (size_t i = 0; i + 1 < kSize; ++i) {
      const char c = text[i] = literal[i];
      if (c == '(' || c == ')') depth += c == '(' ? 1 : -1;
      if (depth > 0 || c == ' ') continue;
      if (c == '*') section = &keywords;
      if (c == '>') section = &results;
      if (c == '=' && section == &positional) ++optional;
      const bool separates = c == ',' || c == '*' || c == '>' || literal[i + 1] == '>';
      if (!separates && !in_item) ++*section;
      in_item = !separates;
    }
  }

  char text[kSize] = {};
  size_t positional = 0;
  size_t optional = 0;  // How many of the positional parameters have a default.
  size_t keywords = 0;
  size_t results = 0;
};

// Fills in the parameters and the result's names. `kinds` has an entry for each parameter.
void parse_signature(std::string_view text, std::span<const Kinds> kinds, Function& function);

}  // namespace weft::detail::registry
