#pragma once

#include <memory>

#include "weft/array/base/function_ref.h"
#include "weft/array/ir/node.h"
#include "weft/array/ir/trace.h"

// How forward mode sees operations as they happen. The innermost transform carries one out with
// itself hidden, so that the next one out does the same, and then hands back aliases of the
// results, which it follows. A tangent belongs to such an alias, and so may refer to the value
// without a cycle.
namespace weft::detail {

// Whether a forward trace follows the operation, and no abstract trace inside that one does.
bool is_followed_forward(const Primitive& primitive, Operands operands);
inline bool is_intercepted(const Primitive& primitive, Operands operands) {
  return ScopedTrace::any_forward() && is_followed_forward(primitive, operands);
}

// `apply` is to ask `is_intercepted` again.
Results intercept(const Primitive& primitive, Operands operands,
                  FunctionRef<Results(Operands)> apply, bool overwrites_first = false);

// Null if the node has none in that trace.
std::shared_ptr<void> tangent_of(const Node& node, const Trace& trace);
void set_tangent(const Node& node, const Trace& trace, std::shared_ptr<void> tangent);
void share_tangents(const Node& from, const Node& to);

}  // namespace weft::detail
