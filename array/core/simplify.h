#pragma once

#include <vector>

#include "weft/array/core/trace.h"

namespace weft::detail {

// Pending nodes that the planner can work on. The inputs count as computed, but have no buffer.
struct StandInGraph {
  std::vector<NodeRef> inputs;
  std::vector<NodeRef> outputs;
};

// Rebuilds the record of an abstract trace without its dead code, its repeated subexpressions, and
// the nodes that mattered only to derivatives. What it captured is computed, and becomes constant.
StandInGraph simplify(const Tape& tape, Operands inputs, Operands outputs);

}  // namespace weft::detail
