#pragma once

#include "weft/array/base/hash.h"
#include "weft/array/ir/node.h"

namespace weft::detail {

// The pending nodes behind some roots, each once, operands before consumers. The caller holds
// `graph_mutex`.
class PendingGraph {
 public:
  static constexpr int kAbsent = -1;

  explicit PendingGraph(Operands roots = {}) {
    for (Node* root : roots) add(root);
  }

  void add(Node* root);

  int size() const { return nodes_.size(); }
  Node& operator[](int position) const { return *nodes_[position]; }
  Node* const* begin() const { return nodes_.begin(); }
  Node* const* end() const { return nodes_.end(); }

  // Where `node` stands, or kAbsent.
  int position(const Node* node) const {
    const int* found = node->computed() ? nullptr : positions_.find(node);
    return found != nullptr ? *found : kAbsent;
  }
  bool contains(const Node* node) const { return position(node) != kAbsent; }

 private:
  SmallVector<Node*, 32> nodes_;
  AddressMap<int> positions_;
};

}  // namespace weft::detail
