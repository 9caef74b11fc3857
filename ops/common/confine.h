#pragma once

#include <cstdint>
#include <string_view>

#include "weft/array/prim.h"

namespace weft::detail {

// Brings int64 indices into [0, extent) under any of NumPy's modes but "raise".
inline Array confine(const Array& index, int64_t extent, std::string_view mode) {
  if (mode == "wrap") return index % extent;
  if (mode == "clip") {
    return prim::map(ScalarOp::kMinimum, prim::map(ScalarOp::kMaximum, index, 0), extent - 1);
  }
  throw ValueError(message(R"(mode must be "raise", "wrap" or "clip", got {:?})", mode));
}

}  // namespace weft::detail
