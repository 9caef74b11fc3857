#pragma once

#include <span>
#include <vector>

#include "weft/array/cpu/codegen/ir/builder.h"

namespace weft::detail::cpu::codegen {

// One lane of a vector.
struct Element {
  Value vector;
  int lane = 0;
};
using Elements = std::vector<Element>;

// Vectors that hold these elements one after another, of which there is at least one. Interleaving
// n vectors, or the reverse, takes about n log n shuffles.
SmallVector<Value, 4> route(std::span<const Element> elements, Type type);

// Appends the first `count` lanes of the vectors.
void append_lanes(Elements& elements, std::span<const Value> vectors, int count);

}  // namespace weft::detail::cpu::codegen
