#pragma once

#include <cstdlib>
#include <string_view>

namespace weft::testing {

// Whether WEFT_FULL asks tests for their long forms.
inline bool runs_long_form() {
  const char* variable = std::getenv("WEFT_FULL");
  return variable != nullptr && std::string_view(variable) == "1";
}

}  // namespace weft::testing
