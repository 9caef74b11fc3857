#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>

#include "weft/array/base/ref_count.h"
#include "weft/array/base/small_vector.h"
#include "weft/array/ir/buffer.h"
#include "weft/array/ir/node_ref.h"
#include "weft/array/ir/recipe.h"
#include "weft/array/types/dtype.h"
#include "weft/array/types/layout.h"

namespace weft::detail {

class Backend;
class Trace;
struct TypeEntry;

// One array value. It is pending until it has a buffer, and has a recipe while it is pending or
// abstract, or descends from a variable; a constant is a node that never had one. Kernels write C
// order, so the layout is known from the start, also for a view of a pending node. What is not part
// of the value, or of how it is made, goes in a NodeTable.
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
  ~Node();

  const Shape& shape() const { return layout.shape; }
  int64_t bytes() const { return size * dtype.itemsize(); }

  bool computed() const { return computed_.load(std::memory_order_acquire); }
  // These two need a computed node, and the second one whose buffer is in host memory.
  const BufferRef& buffer() const { return buffer_; }
  std::byte* data() const { return buffer_->data() + layout.offset * dtype.itemsize(); }

  // Whether the elements are in the user's memory, and whether they may change there.
  bool is_borrowed() const { return computed() && buffer_->owner() >= Buffer::Owner::kUser; }
  bool is_volatile() const { return computed() && buffer_->is_volatile(); }

  // Gives the node its value, once. A node that other threads can see needs `graph_mutex`.
  void publish(BufferRef buffer) {
    buffer_ = std::move(buffer);
    computed_.store(true, std::memory_order_release);
  }

  // Whether the node descends from a trace that is still active.
  bool tracked() const { return !traces.empty() && any_trace_active(); }
  bool descends_from_variable() const;

  int64_t references() const { return references_.value(); }
  // Whether the caller's reference is the only way to reach the node.
  bool is_unique() const { return references_.unique(); }
  // How many of those are from recipes that have it as an operand.
  int consumers() const { return consumers_.load(std::memory_order_relaxed); }
  // Whether some NodeTable has an entry for it.
  bool is_in_a_table() const { return is_in_a_table_.load(std::memory_order_acquire); }

  const DType dtype;
  const int64_t size;
  const Layout layout;
  Backend& backend;

  // Set before any other thread can see the node.
  SmallVector<std::shared_ptr<Trace>, 1> traces;
  int result_index = 0;   // Among the results of its recipe.
  bool abstract = false;  // It descends from a placeholder, and is never computed.
  bool weak = false;      // Its dtype is weak: it stands for a C++ number, and promotes like one.

  // Guarded by `graph_mutex`.
  std::shared_ptr<Recipe> recipe;

 private:
  friend class Agenda;
  friend class NodeTables;
  friend class Recipe;
  friend void retain(Node* node);
  friend void release(Node* node);

  bool any_trace_active() const;
  std::shared_ptr<const TypeEntry> hold_type() const;

  // A DType is only a number. For a record, this owns the description that the number stands for.
  const std::shared_ptr<const TypeEntry> type_ = dtype.kind() == 'V' ? hold_type() : nullptr;
  RefCount references_;
  std::atomic<int> consumers_ = 0;
  std::atomic<bool> computed_ = false;
  mutable std::atomic<bool> is_in_a_table_ = false;
  BufferRef buffer_;
};

// All of a node but its value and its layout.
struct ArrayType {
  static ArrayType of(const Node& node) { return {node.dtype, node.shape(), &node.backend}; }

  DType dtype;
  Shape shape;
  Backend* backend;

  bool operator==(const ArrayType&) const = default;
};

// Guards pending work: walking it, and publishing its results. Kernels run outside it, and nothing
// is freed under it.
std::mutex& graph_mutex();

// A computed node over `buffer`.
NodeRef make_constant(DType dtype, Layout layout, BufferRef buffer, Backend& backend);

}  // namespace weft::detail
