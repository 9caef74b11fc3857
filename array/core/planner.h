#pragma once

#include <vector>

#include "weft/array/core/lowering.h"
#include "weft/array/core/node.h"

namespace weft::detail {

// How one node gets its buffer.
struct Job {
  NodeRef node;
  NodeRef viewed;  // For a view: the node whose buffer it shares.
  Steps steps;     // For any other node: the kernels that fill a new buffer.
  int threads;     // The fewest that any call behind those kernels chose, or zero if none did.
};

// Groups the pending work behind `roots` into kernels, and returns the jobs in an order in which
// they can run. The caller holds `graph_mutex`.
//
// A pending map or view is fused into its consumer, and so never stored, unless
//   - it is a root, or its consumer needs it in memory;
//   - it would be computed more than once here: it has consumers in two kernels or behind two
//     different views, or one that broadcasts it;
//   - an earlier kernel has computed it already and something could still ask for it a third time;
//   - its consumer is a reshape that the strides of its inputs cannot express;
//   - it is an update of under half its base, which a plan may then write in place;
//   - the kernel is full.
std::vector<Job> plan(Operands roots);

}  // namespace weft::detail
