#pragma once

#include <cstdint>
#include <span>

#include "weft/array/ir/primitive.h"
#include "weft/graph/rules/batching.h"
#include "weft/graph/rules/reverse.h"
#include "weft/graph/rules/tangent_function.h"

// The rules of a Loop. Each makes another loop, whose body is traced once.
namespace weft::detail {

// The results of the loop. Under reverse mode it saves too, but does not return that.
Leaves apply_loop(Loop loop, LeafSpan operands);

// The same loop with residuals, unless it has them or is a while loop. They do not serve a
// derivative by the operands that `constants` marks.
Loop saving(const Loop& loop, const std::vector<bool>& constants = {});

// The body of a while loop that changes nothing once its first carry is false.
Callee::Ref masked_body(const Loop& loop);

void pull_back(const Loop& loop, const Backflow& flow);
DualLeaves push_forward(const Loop& loop, LeafSpan operands, const Changes& tangents);
Batches batch(const Loop& loop, std::span<const Batch> operands, int64_t size);

}  // namespace weft::detail
