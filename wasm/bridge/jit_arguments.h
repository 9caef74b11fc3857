#pragma once

#include "weft/array/array.h"
#include "weft/graph/jit.h"

namespace weft::detail::registry {

// The leaves of a jitted function's arguments, each of which is a number or an array.
inline JitArguments jit_arguments(const Arrays& leaves) {
  JitArguments arguments(nullptr);
  for (const ArrayLike& leaf : leaves.items()) {
    const Scalar* number = leaf.if_scalar();
    number != nullptr ? arguments.add(number->as<double>()) : arguments.add(*leaf.if_array());
  }
  return arguments;
}

}  // namespace weft::detail::registry
