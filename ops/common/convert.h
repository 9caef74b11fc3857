#pragma once

#include <optional>

#include "weft/array/context.h"
#include "weft/array/prim.h"

// Conversions that compositions begin and end with.
namespace weft::detail {

// `value` as `dtype`. A number is placed on the device of `peer`, if that is an array.
inline Array array_beside(const ArrayLike& peer, const ArrayLike& value, DType dtype) {
  if (value.if_scalar() == nullptr || peer.if_array() == nullptr) return value.array(dtype);
  return prim::constant(*value.if_scalar(), dtype, peer.if_array()->device());
}

// An argument that decides a shape, on the CPU. Numbers and braces never visit another device,
// which would have to be waited for.
inline Array host_argument(const ArrayLike& value, std::optional<DType> dtype = std::nullopt) {
  const ScopedContext host({.device = Device::cpu()});
  return value.if_array() != nullptr ? ArrayLike(value.if_array()->to(Device::cpu())).array(dtype)
                                     : value.array(dtype);
}

// What to compute in before rounding once, on the device of this call.
inline DType wide_float() { return prim::widest_float(current_device()); }

}  // namespace weft::detail
