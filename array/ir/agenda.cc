#include "weft/array/ir/agenda.h"

#include <algorithm>

namespace weft::detail {

NodeRef Agenda::lock(Node& node) {
  return node.references_.try_increment() ? NodeRef::adopt(&node) : NodeRef();
}

void Agenda::add(Node& node) {
  if (has(node)) return;
  node.references_.hold_weakly();
  nodes_[size_++] = &node;
}

void Agenda::remove(Node& node) {
  if (!has(node)) return;
  size_ = static_cast<int>(std::remove(nodes_, nodes_ + size_, &node) - nodes_);
  // Last, since a thread that has dropped the last reference may then free the node at once.
  node.references_.clear_weak_hold();
}

}  // namespace weft::detail
