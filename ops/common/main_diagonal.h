#pragma once

#include <algorithm>

#include "weft/array/prim.h"

namespace weft::detail {

inline void check_has_main_diagonal(const Shape& shape) {
  if (shape.size() >= 2 && std::ranges::count(shape, shape[0]) == shape.size()) return;
  throw ShapeError(message("needs two or more axes of one extent, got shape {}", shape));
}

}  // namespace weft::detail
