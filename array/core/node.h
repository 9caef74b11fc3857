#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>

#include "weft/array/base/ref_count.h"
#include "weft/array/base/small_vector.h"
#include "weft/array/core/backend.h"
#include "weft/array/core/buffer.h"
#include "weft/array/core/primitive.h"
#include "weft/array/ir/node_ref.h"
#include "weft/array/types/dtype.h"
#include "weft/array/types/layout.h"

namespace weft::detail {

class Trace;
struct CallRecord;
struct TypeEntry;

using Operands = std::span<Node* const>;

// How a node is made. It keeps its operands alive, and never changes.
class Recipe {
 public:
  Recipe(Primitive primitive, Operands operands);
  Recipe(const Recipe&) = delete;
  Recipe& operator=(const Recipe&) = delete;
  ~Recipe();

  const Primitive& primitive() const { return primitive_; }
  Operands operands() const { return {operands_.begin(), operands_.end()}; }
  // The function that the user called.
  const char* function() const { return function_; }
  // The number of threads that its context chose, or zero.
  int threads() const { return threads_; }

 private:
  Primitive primitive_;
  SmallVector<Node*, kMaxArity> operands_;
  const char* function_;
  int threads_;
};

// An upper bound on the deferred work behind a node.
struct Backlog {
  int64_t operations = 0;
  int64_t inputs = 0;         // Computed nodes that the work reads, scalars aside.
  int64_t bytes = 0;          // The size of their buffers,
  int64_t largest_input = 0;  // and of the largest.
};

// One array value. It is pending until it has a buffer, and has a recipe while it is pending or
// tracked; a constant is a node that never had one. Kernels write C order, so the layout is known
// from the start, also for a view of a pending node.
class Node {
 public:
  Node(DType dtype, const Shape& shape, Backend& backend)
      : dtype(dtype),
        size(checked_size(shape, dtype.itemsize())),
        layout(shape),
        backend(backend) {}
  Node(DType dtype, Layout&& view, Backend& backend)
      : dtype(dtype),
        size(checked_size(view.shape, dtype.itemsize())),
        layout(std::move(view)),
        backend(backend) {}

  const Shape& shape() const { return layout.shape; }
  int64_t bytes() const { return size * dtype.itemsize(); }

  bool computed() const { return computed_.load(std::memory_order_acquire); }
  // These two need a computed node, and the second one whose buffer is in host memory.
  const BufferRef& buffer() const { return buffer_; }
  std::byte* data() const { return buffer_->data() + layout.offset * dtype.itemsize(); }

  // Whether the elements are in the user's memory, and whether they may change there.
  bool is_borrowed() const { return computed() && buffer_->owner() >= Buffer::Owner::kUser; }
  bool is_volatile() const { return computed() && buffer_->owner() == Buffer::Owner::kVolatile; }

  // Gives the node its value, once. A node that other threads can see needs `graph_mutex`.
  void publish(BufferRef buffer) {
    buffer_ = std::move(buffer);
    computed_.store(true, std::memory_order_release);
  }

  // Whether the node descends from a trace that is still open.
  bool tracked() const { return !traces.empty() && any_trace_open(); }

  int64_t references() const { return references_.value(); }

  const DType dtype;
  const int64_t size;
  const Layout layout;
  Backend& backend;

  // Set before any other thread can see the node.
  SmallVector<std::shared_ptr<Trace>, 1> traces;
  std::shared_ptr<CallRecord>
      call;  // The user's call that made it, if it descends from a variable.
  Backlog backlog;
  bool abstract = false;  // It descends from a placeholder, and is never computed.
  bool weak = false;      // A wide float that stands for a C++ number, and promotes like one.
  NodeRef unrounded;      // For a float32 function of those alone: its value in float64.

  // Guarded by `graph_mutex`.
  std::shared_ptr<Recipe> recipe;
  bool was_fused = false;     // Some kernel has computed this node without storing it.
  int planning_position = 0;  // Scratch for PendingGraph, which saves it a hash table.
  BufferRef contiguous_copy;  // Backs `Array::span` when the layout or the device cannot.

 private:
  friend void retain(Node* node);
  friend void release(Node* node);

  bool any_trace_open() const;
  std::shared_ptr<const TypeEntry> hold_type() const;

  // Keeps the description of a record dtype in its table.
  const std::shared_ptr<const TypeEntry> type_ = dtype.kind() == 'V' ? hold_type() : nullptr;
  RefCount references_;
  std::atomic<bool> computed_ = false;
  BufferRef buffer_;
};

// Guards planning and publishing. Kernels run outside it, and nothing is freed under it.
std::mutex& graph_mutex();

// A computed node over `buffer`.
NodeRef make_constant(DType dtype, Layout layout, BufferRef buffer, Backend& backend);

// A contiguous computed node, whose elements the caller has yet to write.
NodeRef make_uninitialized(DType dtype, const Shape& shape, Backend& backend);

}  // namespace weft::detail
