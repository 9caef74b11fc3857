#pragma once

#include "weft/ops/common/convert.h"

namespace weft::detail {

// `value.array()`, for a function whose numbers are not weak. Beside a float64 `peer`, numbers and
// braces keep all their digits under either precision.
inline Array literal_beside(const ArrayLike& peer, const ArrayLike& value) {
  if (value.if_array() != nullptr) return *value.if_array();
  const DType natural = value.array().dtype();
  const bool is_wide = peer.if_array() != nullptr && peer.if_array()->dtype() == float64;
  return array_beside(peer, value, is_wide && is_float(natural) ? float64 : natural);
}

}  // namespace weft::detail
