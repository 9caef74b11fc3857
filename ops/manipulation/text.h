#pragma once

#include <optional>
#include <string>

#include "weft/array/array.h"

// An array as text.
namespace weft {

struct ArrayStrOptions {
  KeywordsOnly _ = KeywordsOnly();
  std::optional<Int> max_line_width = none;   // 75 unless given.
  std::optional<Int> precision = none;        // The most digits after the point; 8 unless given.
  std::optional<bool> suppress_small = none;  // Rounds small values to zero, to avoid exponents.
};

// What NumPy's `print` shows for `a`.
std::string array_str(const ArrayLike& a, const ArrayStrOptions& options = {});

}  // namespace weft
