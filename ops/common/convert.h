#pragma once

#include "weft/array/context.h"
#include "weft/array/prim.h"

// Conversions that compositions begin and end with.
namespace weft::detail {

// `value` as `dtype`. A number is placed on the device of `peer`, if that is an array.
inline Array array_beside(const ArrayLike& peer, const ArrayLike& value, DType dtype) {
  if (value.if_scalar() == nullptr || peer.if_array() == nullptr) return value.array(dtype);
  return prim::constant(*value.if_scalar(), dtype, peer.if_array()->device());
}

// What to compute in before rounding once, on the device of this call.
inline DType wide_float() { return prim::widest_float(current_device()); }

// `dtype` if it is a float, and otherwise the default one.
inline DType float_or_default(DType dtype) { return is_float(dtype) ? dtype : default_float(); }

}  // namespace weft::detail
