#include "weft/array/core/trace.h"

namespace weft::detail {

void Trace::record(Node& node) {
  const std::lock_guard lock(mutex_);
  if (open()) tape_.push_back({NodeRef::share(&node), node.recipe});
}

Tape Trace::close() {
  Tape tape;
  {
    const std::lock_guard lock(mutex_);
    open_.store(false, std::memory_order_release);
    tape.swap(tape_);
  }
  const std::lock_guard lock(graph_mutex());
  for (const TapeEntry& entry : tape) {
    if (entry.node->computed() && !entry.node->tracked()) entry.node->recipe.reset();
  }
  return tape;
}

}  // namespace weft::detail
