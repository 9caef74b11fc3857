#pragma once

#include <functional>
#include <span>

#include "weft/array/ir/trace.h"
#include "weft/array/runtime/closure.h"
#include "weft/graph/rules/leaves.h"

namespace weft::detail {

// Applies a primitive that was recorded to other operands, in any layout.
Leaves apply_again(const Primitive& primitive, LeafSpan operands,
                   std::span<const ArrayType> results);

// What a transform of functions does with one operation in place of that.
using Rewrite =
    std::function<Leaves(const Primitive&, LeafSpan operands, std::span<const ArrayType> results)>;

// Applies a closure's equations one by one, so that every open trace sees them. Returns each of its
// values.
Leaves replay(const Closure& closure, LeafSpan arguments, const Rewrite& rewrite = apply_again);

// The outputs among those values.
Leaves outputs_of(const Closure& closure, LeafSpan values);

inline Leaves inlined(const Callee& callee, LeafSpan arguments,
                      const Rewrite& rewrite = apply_again) {
  return outputs_of(callee.closure(), replay(callee.closure(), arguments, rewrite));
}

// The callee that does what `inlined` would.
Callee::Ref rewritten(const Callee& callee, const Rewrite& rewrite);

// The same operation, with `change` made to each function that it holds.
Primitive with_callees(Primitive primitive,
                       const std::function<Callee::Ref(const Callee::Ref&)>& change);

// For what has run once already: `apply_again`, but effects that have no result are left out.
Leaves apply_silently(const Primitive& primitive, LeafSpan operands,
                      std::span<const ArrayType> results);
Primitive silenced(const Primitive& primitive);
Callee::Ref silenced(const Callee::Ref& callee);

Types result_types(const TapeEntry& entry);

}  // namespace weft::detail
