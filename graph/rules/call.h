#pragma once

#include <cstdint>
#include <span>

#include "weft/array/runtime/closure.h"
#include "weft/graph/rules/batching.h"
#include "weft/graph/rules/reverse.h"
#include "weft/graph/rules/tangent_function.h"

// How a traced function stays one operation under `grad` and `vmap`. Each rule traces the rules of
// the function's own operations once, and keeps the result as another callee.
namespace weft::detail {

// Whether a Call on these arguments would end up inside another Function or a variable's graph,
// neither of which has a use for it.
bool must_inline(LeafSpan arguments);

// The callee's outputs, by a Call. The operations are applied one by one if they must be, or if
// that alone keeps the order in which a gradient is summed.
Leaves call(const Callee::Ref& callee, LeafSpan arguments);

void pull_back(const Call& call, const Backflow& flow);
DualLeaves push_forward(const Call& call, LeafSpan operands, const Changes& tangents);
Batches batch(const Call& call, std::span<const Batch> operands, int64_t size);

}  // namespace weft::detail
