#pragma once

#include <atomic>
#include <span>

#include "weft/array/ir/node.h"

namespace weft::detail {

// A short list of pending nodes that are to be computed along with whatever is read next. It holds
// them weakly: a node leaves when it dies. All but `empty` and `has` need `graph_mutex`.
class Agenda {
 public:
  static constexpr int kCapacity = 32;

  static bool empty() { return size_.load(std::memory_order_relaxed) == 0; }
  static bool full() { return size_ == kCapacity; }
  static bool has(const Node& node) { return node.references_.weakly_held(); }

  // Oldest first. A node may be about to die, and must be `lock`ed to outlive `graph_mutex`.
  static std::span<Node* const> nodes() { return {nodes_, nodes_ + size_}; }
  // Null if the node is dying.
  static NodeRef lock(Node& node);

  // The list must have room.
  static void add(Node& node);
  static void remove(Node& node);

 private:
  static constinit inline Node* nodes_[kCapacity] = {};
  static constinit inline std::atomic<int> size_ = 0;
};

}  // namespace weft::detail
