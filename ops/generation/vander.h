#pragma once

#include <optional>

#include "weft/array/array.h"

namespace weft {

struct VanderOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool increasing = false;  // Whether the powers rise from left to right.
};

// The Vandermonde matrix, square by default: its columns are the vector `x` to the powers N - 1
// down to 0.
Array vander(const ArrayLike& x, std::optional<Int> N = none, const VanderOptions& options = {});

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/generation/generated/vander.inc"  // IWYU pragma: export
