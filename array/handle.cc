#include "weft/array/handle.h"

#include <algorithm>

#include "weft/array/base/fork.h"
#include "weft/array/base/op_scope.h"
#include "weft/array/capture.h"
#include "weft/array/cpu/backend.h"
#include "weft/array/ir/node.h"
#include "weft/array/runtime/apply.h"
#include "weft/array/runtime/evaluate.h"

namespace weft {

namespace {

[[gnu::noinline]] detail::Node* empty_node() {
  const auto make = [] { return detail::make_uninitialized(float32, {0}, detail::cpu::backend()); };
  return detail::lazy_global(make).get();
}

[[gnu::noinline]] void compute_and_wait(std::span<const Array> arrays) {
  const detail::OpScope scope("eval");
  detail::SmallVector<detail::Node*, 8> nodes;
  for (const Array& array : arrays) nodes.push_back(detail::node_of(array));
  detail::evaluate(nodes);
  for (const detail::Node* node : nodes) {
    if (node->buffer()->data() == nullptr) node->backend.wait(*node->buffer());
  }
}

}  // namespace

detail::Node* detail::node_of(const Array& array) {
  if (open_capture_scopes.load(std::memory_order_relaxed) != 0) [[unlikely]] {
    array.watch_.before_read();
    // No watchpoint fires when the owner of this memory changes it.
    if (array.node_ && array.node_->is_volatile()) CaptureScope::note_side_effect();
  }
  return array.node_ ? array.node_.get() : empty_node();
}

detail::NodeRef& detail::handle_of(Array& array) {
  array.watch_.before_write();
  if (!array.node_) array.node_ = NodeRef::share(node_of(array));
  return array.node_;
}

// What weft's own functions assign to their locals says nothing of what the user will read.
void detail::note_assignment(const Node* old, Node* node) {
  if (old != nullptr && node != nullptr && !node->computed() && OpScope::current() == nullptr) {
    note_update(const_cast<Node&>(*old), *node);
  }
}

void detail::note_rvalue(const Array& array) {
  if (array.node_ && !array.node_->computed()) note_temporary(*array.node_);
}

const Shape& Array::shape() const& { return detail::node_of(*this)->shape(); }

int64_t Array::shape(Int axis) const {
  const detail::OpScope scope("shape");
  return shape()[detail::normalize_axis(axis, ndim())];
}

int64_t Array::size() const { return detail::node_of(*this)->size; }

DType Array::dtype() const { return detail::node_of(*this)->dtype; }

Device Array::device() const { return Device(detail::node_of(*this)->backend); }

void eval(std::span<const Array> arrays) {
  const auto is_ready = [](const Array& array) {
    const detail::Node& node = *detail::node_of(array);
    return node.computed() && node.buffer()->data() != nullptr;
  };
  if (!std::ranges::all_of(arrays, is_ready)) compute_and_wait(arrays);
}

}  // namespace weft
