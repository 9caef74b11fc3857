#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "weft/array/ir/primitive.h"
#include "weft/graph/rules/batching.h"
#include "weft/graph/rules/reverse.h"
#include "weft/graph/rules/staging.h"
#include "weft/graph/rules/tangent_function.h"

// The rules of a Cond. Each makes another, so a branch that is not taken adds nothing to a
// derivative.
namespace weft::detail {

// The results of the branch that is taken. Under reverse mode it saves too, but does not return
// that.
Leaves apply_cond(Cond cond, LeafSpan operands);

// A Cond and its operands, for branches that were traced on `arguments`, each with its own
// captures.
std::pair<Cond, Leaves> join_branches(const Array& predicate, std::span<const Staged> branches,
                                      LeafSpan arguments);

// The same Cond with residuals, unless it has them or is a checkpoint.
Cond saving(const Cond& cond);

void pull_back(const Cond& cond, const Backflow& flow);
DualLeaves push_forward(const Cond& cond, LeafSpan operands, const Changes& tangents);
Batches batch(const Cond& cond, std::span<const Batch> operands, int64_t size);

}  // namespace weft::detail
