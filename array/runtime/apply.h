#pragma once

#include <memory>
#include <span>

#include "weft/array/ir/node.h"
#include "weft/array/ir/trace.h"
#include "weft/array/schedule/backend.h"

// Where nodes come from, and where it is decided whether they stay pending. The operands must suit
// the primitive already; only their devices are checked here.
namespace weft::detail {

// A node for `primitive`, which has no function of its own below. A large map stays pending, to be
// fused into whatever consumes it, unless it reads volatile memory. On a device that fuses passes,
// so do large reductions, products and concatenations, and the maps of pending reductions, unless
// their backlog is urgent. Everything else is computed now, unless it is abstract.
NodeRef apply(const Primitive& primitive, Operands operands, DType dtype, const Shape& shape);

// A view, which is pending for as long as its operand is.
NodeRef apply_view(View view, Node* operand, const Shape& shape);

// `node`, or a copy if its memory is volatile.
NodeRef detach(Node* node);

// Throws a DTypeError if arrays of `dtype` cannot be on that back end.
void check_dtype(DType dtype, const Backend& backend);

// A 0-d computed node, whose `data()` the caller has yet to write.
NodeRef make_scalar(DType dtype, Backend& backend);

// A contiguous computed node, whose elements the caller has yet to write.
NodeRef make_uninitialized(DType dtype, const Shape& shape, Backend& backend);

NodeRef apply_iota(int64_t count, Backend& backend);

// `operand`, which is contiguous, on another device.
NodeRef apply_transfer(Node* operand, Backend& destination);

// These three may have any number of results, and are never left pending.
Results apply_custom_rule(const CustomRule& rule, Operands operands, int results);
Results apply_black_box(const Primitive& primitive, Operands operands,
                        std::span<const ArrayType> types);
Results apply_call(const Call& call, Operands operands);

// The shortest path, for an add, subtract, multiply or divide of small, computed, untraced operands
// of one dtype, each of the result's shape or a scalar. It may overwrite one if its holder has no
// more use for it and nothing else can see it. Null for any other operands.
NodeRef try_small_arithmetic(ScalarOp op, Node* a, Node* b);

// Replaces `base` with an UpdateSlice or Scatter of it, whose other operands are `rest`. This
// writes in place if nothing else can see `base`, also under a derivative. An exception leaves its
// value as it was.
void apply_write(NodeRef& base, const Primitive& primitive, Operands rest);

// Whether `node` is computed, fills its buffer in C order from the start, and can be overwritten
// without anyone but the holder of its one reference noticing, or a copy on the host going stale.
bool is_exclusive(const Node& node);

// A fresh node with the value of `argument`, which `trace` tracks.
NodeRef start_tracking(Node* argument, const std::shared_ptr<Trace>& trace);

// A contiguous node without a value, from which an abstract trace starts.
NodeRef make_placeholder(const ArrayType& type, const std::shared_ptr<Trace>& trace);

}  // namespace weft::detail
