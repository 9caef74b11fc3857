#pragma once

#include <functional>
#include <initializer_list>
#include <span>
#include <vector>

#include "weft/array/array.h"
#include "weft/array/ir/node.h"

// Lists of arrays, which traced functions take and return.
namespace weft::detail {

using Leaves = std::vector<Array>;
using LeafSpan = std::span<const Array>;
using LeafFunction = std::function<Leaves(LeafSpan)>;
using Types = std::vector<ArrayType>;

inline void append(Leaves& leaves, LeafSpan more) {
  leaves.insert(leaves.end(), more.begin(), more.end());
}

inline Leaves joined(std::initializer_list<LeafSpan> parts) {
  Leaves all;
  for (const LeafSpan part : parts) append(all, part);
  return all;
}

// Removes the first `count` from `leaves`, and returns them.
inline LeafSpan take(LeafSpan& leaves, size_t count) {
  const LeafSpan first = leaves.first(count);
  leaves = leaves.subspan(count);
  return first;
}

inline ArrayType type_of(const Array& array) { return ArrayType::of(*node_of(array)); }

inline Types types_of(LeafSpan arrays) {
  Types types;
  for (const Array& array : arrays) types.push_back(type_of(array));
  return types;
}

inline Shape prepended(int64_t extent, Shape shape) {
  shape.insert_at(0, extent);
  return shape;
}

// The type of one slice along the first axis.
inline ArrayType slice_type(const Array& array) {
  return {array.dtype(), sub_shape(array.shape(), 1, array.ndim()), &node_of(array)->backend};
}

}  // namespace weft::detail
