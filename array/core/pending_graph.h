#pragma once

#include "weft/array/core/node.h"

namespace weft::detail {

// The pending nodes behind `roots`, each once, operands before consumers. The caller holds
// `graph_mutex`.
class PendingGraph {
 public:
  explicit PendingGraph(Operands roots);

  int size() const { return nodes_.size(); }
  Node& operator[](int position) const { return *nodes_[position]; }

  // Where `node` stands, or -1 if it is computed. It must be a root, or an operand of a member.
  static int position(const Node& node) { return node.computed() ? -1 : node.planning_position; }

 private:
  bool contains(const Node& node) const;

  SmallVector<Node*, 32> nodes_;
};

}  // namespace weft::detail
