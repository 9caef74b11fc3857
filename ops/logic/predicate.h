#pragma once

#include "weft/array/prim.h"
#include "weft/ops/common/options.h"

namespace weft::detail {

// A function that gives bool takes a `dtype`, as every ufunc does, but only that one.
inline void check_gives_bool(const UfuncOptions& options) {
  if (options.dtype && *options.dtype != bool_) {
    throw DTypeError(message("cannot give a result of dtype {}", *options.dtype));
  }
}

}  // namespace weft::detail
