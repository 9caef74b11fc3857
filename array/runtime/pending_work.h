#pragma once

#include "weft/array/ir/function.h"
#include "weft/array/ir/node.h"
#include "weft/array/runtime/pending_graph.h"

namespace weft::detail {

// Pending nodes, cut out of the graph as a Function. Its outputs are the roots, and those of the
// other nodes that something could still ask for and that
//   - are reductions or products, which are never computed twice;
//   - an earlier kernel has computed already, so that nothing is computed a third time;
//   - are a variable's next value and as large as a root.
// The rest of those are optional outputs.
class PendingWork {
 public:
  // The caller holds `graph_mutex`. `roots` are in `graph`, unless they are computed.
  PendingWork(const PendingGraph& graph, Operands roots);

  // Computes the outputs and publishes them. The caller no longer holds `graph_mutex`.
  void run();

 private:
  Function::ValueId input_for(Node* node);

  Function function_;
  SmallVector<NodeRef, 8> inputs_;
  HashIndex input_index_;
  SmallVector<NodeRef, 4> outputs_;  // In the order of the plan's.
  SmallVector<NodeRef, 4> views_;    // Each is computed once its operand is.
  int threads_ = 0;                  // The fewest that any call chose, or zero if none did.
};

}  // namespace weft::detail
