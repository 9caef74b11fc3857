#pragma once

#include "weft/array/ir/node.h"
#include "weft/array/ir/trace.h"

// Runs one operation on computed operands, as a function of one equation. It needs no recipe, and
// does not take `graph_mutex`.
namespace weft::detail {

// The elements of `result`.
BufferRef run_operation(const Primitive& primitive, Operands operands, Node& result);

// No other thread can see the results yet.
void run_and_publish(const Primitive& primitive, Operands operands, const Results& results);

// An UpdateSlice or a Scatter that writes over its first operand, which fills its buffer.
void run_in_place(const Primitive& primitive, Operands operands);

}  // namespace weft::detail
