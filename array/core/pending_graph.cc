#include "weft/array/core/pending_graph.h"

namespace weft::detail {

PendingGraph::PendingGraph(Operands roots) {
  struct Visit {
    Node* node;
    size_t next_operand;
  };
  SmallVector<Visit, 32> stack;
  const auto enter = [&](Node* node) {
    if (!node->computed() && !contains(*node)) stack.push_back({node, 0});
  };
  for (Node* root : roots) {
    enter(root);
    while (!stack.empty()) {
      auto& [node, next_operand] = stack.back();
      if (const Operands operands = node->recipe->operands(); next_operand < operands.size()) {
        enter(operands[next_operand++]);
      } else {
        node->planning_position = nodes_.size();
        nodes_.push_back(node);
        stack.pop_back();
      }
    }
  }
}

// A position left over from an earlier graph does not point back at its node.
bool PendingGraph::contains(const Node& node) const {
  return node.planning_position < nodes_.size() && nodes_[node.planning_position] == &node;
}

}  // namespace weft::detail
