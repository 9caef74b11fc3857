#pragma once

#include <memory>

#include "weft/array/core/node.h"

// Where nodes come from, and where it is decided when they are computed. The operands must suit
// the primitive already; only their devices are checked here.
namespace weft::detail {

// A node for `primitive`, which is neither a View nor an Iota. A large map stays pending, to be
// fused into whatever consumes it. Everything else is computed now.
NodeRef apply(const Primitive& primitive, Operands operands, DType dtype, const Shape& shape);

// A view, which is pending for as long as its operand is.
NodeRef apply_view(View view, Node* operand, const Shape& shape);

NodeRef apply_iota(int64_t count, Backend& backend);

// Replaces `base` with an UpdateSlice or Scatter of it, whose other operands are `rest`. This
// writes in place if nothing else can see `base`. An exception leaves its value as it was.
void apply_write(NodeRef& base, const Primitive& primitive, Operands rest);

// Whether `node` is computed, fills its buffer in C order from the start, and can be overwritten
// without anyone but the holder of its one reference noticing.
bool is_exclusive(const Node& node);

// A fresh node with the value of `argument`, which `trace` tracks.
NodeRef start_tracking(Node* argument, const std::shared_ptr<Trace>& trace);

}  // namespace weft::detail
