#pragma once

#include <cstdint>
#include <span>

#include "weft/array/base/origin.h"
#include "weft/array/base/small_vector.h"
#include "weft/array/ir/node_ref.h"
#include "weft/array/ir/primitive.h"

namespace weft::detail {

using Operands = std::span<Node* const>;

// The pending work behind a node, or an estimate of it.
struct Backlog {
  struct Amount {
    uint64_t operations = 0;
    uint64_t inputs = 0;  // The buffers that they read, scalars aside,
    uint64_t bytes = 0;   // and the size of those.
  };

  Amount amount = {};
  Amount since = {};           // All that the process had deferred before the oldest of them.
  int64_t largest_input = 0;   // In bytes.
  bool has_reduction = false;  // A Reduce or a Matmul.
  bool is_urgent = false;      // It may throw, or reads memory that its owner wants back.
};

// What decides whether a pending node is stored when something that depends on it is read.
struct Deferral {
  Backlog backlog;
  bool was_fused = false;     // Some kernel has computed it without storing it.
  bool is_update = false;     // A variable was assigned it in place of an array of its size.
  bool is_temporary = false;  // It was passed as an rvalue, so one of its references will soon end.
};

// How one or more nodes are made. It keeps its operands alive.
class Recipe {
 public:
  Recipe(Primitive primitive, Operands operands);
  Recipe(const Recipe&) = delete;
  Recipe& operator=(const Recipe&) = delete;
  ~Recipe();

  const Primitive& primitive() const { return primitive_; }
  Operands operands() const { return {operands_.begin(), operands_.end()}; }
  const Origin& origin() const { return origin_; }
  // The number of threads that the call's context chose, or zero.
  int threads() const { return threads_; }

  // Guarded by `graph_mutex`, once other threads can see the node.
  Deferral deferral;

 private:
  Primitive primitive_;
  SmallVector<Node*, kMaxArity> operands_;
  Origin origin_;
  int threads_;
};

}  // namespace weft::detail
