#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "weft/array/core/node.h"

namespace weft::detail {

// One node that a trace saw being made.
struct TapeEntry {
  NodeRef node;
  std::shared_ptr<const Recipe> recipe;
};

// In order of creation, so operands come before their consumers.
using Tape = std::vector<TapeEntry>;

// One call of a transform. While it is open, it records every node that descends from the
// arguments that it tracks. A node may descend from several traces, which is how transforms nest.
class Trace {
 public:
  bool open() const { return open_.load(std::memory_order_acquire); }

  // Adds `node`, which has its recipe and is not yet visible to other threads.
  void record(Node& node);

  // Ends the trace and hands over its record. Nodes that no other trace tracks forget how they
  // were made, so whatever the traced function leaves behind holds no history.
  Tape close();

 private:
  std::atomic<bool> open_ = true;
  std::mutex mutex_;
  Tape tape_;
};

}  // namespace weft::detail
