#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "weft/array/array.h"

namespace weft::detail {

// A character for each axis: its letter or, if "..." covers it, a code that sorts before the
// letters and is shared by the axes that broadcast together.
using Labels = std::string;

struct Subscripts {
  std::vector<Labels> operands;
  Labels result;
};

// Reads the subscripts of `einsum`, and checks them against the ranks of its operands.
Subscripts parse_subscripts(std::string_view text, std::span<const Array> operands);

}  // namespace weft::detail
