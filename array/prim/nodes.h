#pragma once

#include <span>
#include <vector>

#include "weft/array/base/small_vector.h"
#include "weft/array/handle.h"

namespace weft::detail::prim {

// The node behind each array, valid while that lives unchanged.
inline SmallVector<Node*, 8> nodes_of(std::span<const Array> arrays) {
  SmallVector<Node*, 8> nodes;
  for (const Array& array : arrays) nodes.push_back(node_of(array));
  return nodes;
}

inline std::vector<Array> arrays_of(std::span<const NodeRef> nodes) {
  return {nodes.begin(), nodes.end()};
}

}  // namespace weft::detail::prim
