#pragma once

#include <array>

#include "weft/array/handle.h"
#include "weft/array/runtime/apply.h"

namespace weft::detail::prim {

// The node for operands that have the right dtypes already. They broadcast.
inline Array emit_nodes(const Map& map, DType dtype, Operands operands) {
  const Shape* shape = &operands[0]->shape();
  Shape widened;
  for (const Node* operand : operands.subspan(1)) {
    if (operand->shape().empty() || operand->shape() == *shape) continue;
    widened = broadcast_shapes(*shape, operand->shape());
    shape = &widened;
  }
  return Array(apply(map, operands, dtype, *shape));
}

template <class... Arrays>
Array emit(const Map& map, DType dtype, const Arrays&... operands) {
  return emit_nodes(map, dtype, std::array{node_of(operands)...});
}

}  // namespace weft::detail::prim
