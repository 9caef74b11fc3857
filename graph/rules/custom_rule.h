#pragma once

#include <span>
#include <vector>

#include "weft/array/ir/primitive.h"
#include "weft/graph/rules/batching.h"
#include "weft/graph/rules/leaves.h"
#include "weft/graph/rules/reverse.h"
#include "weft/graph/rules/tangent.h"

// The rules of a CustomRule. It has one of the two derivatives, and the other is the transpose of
// that.
namespace weft::detail {

// Without a rule, a node is followed by no derivative, and so meets only `batch`.
void pull_back(const CustomRule& custom, const Backflow& flow);
Tangents push_forward(const CustomRule& custom, LeafSpan operands, LeafSpan results,
                      const Tangents& tangents);
Batches batch(const CustomRule& custom, std::span<const Batch> operands, int64_t size);

}  // namespace weft::detail
