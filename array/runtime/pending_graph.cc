#include "weft/array/runtime/pending_graph.h"

namespace weft::detail {

void PendingGraph::add(Node* root) {
  struct Visit {
    Node* node;
    size_t next_operand;
  };
  SmallVector<Visit, 32> stack;
  const auto enter = [&](Node* node) {
    if (!node->computed() && !contains(node)) stack.push_back({node, 0});
  };
  for (enter(root); !stack.empty();) {
    auto& [node, next_operand] = stack.back();
    if (const Operands operands = node->recipe->operands(); next_operand < operands.size()) {
      enter(operands[next_operand++]);
    } else {
      positions_.insert(node, nodes_.size());
      nodes_.push_back(node);
      stack.pop_back();
    }
  }
}

}  // namespace weft::detail
