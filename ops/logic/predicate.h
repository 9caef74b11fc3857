#pragma once

#include <optional>

#include "weft/array/prim.h"

namespace weft::detail {

// A function that gives bool takes a `dtype`, as every ufunc does, but only that one.
inline void check_gives_bool(std::optional<DType> dtype) {
  if (dtype && *dtype != bool_) {
    throw DTypeError(message("cannot give a result of dtype {}", *dtype));
  }
}

}  // namespace weft::detail
