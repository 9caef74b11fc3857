#include "weft/array/ir/node.h"

#include <algorithm>

#include "weft/array/base/process_mutex.h"
#include "weft/array/base/settings.h"
#include "weft/array/ir/agenda.h"
#include "weft/array/ir/node_table.h"
#include "weft/array/ir/trace.h"
#include "weft/array/types/type_table.h"

namespace weft::detail {
namespace {

// Freeing a node releases its operands. Those join the outermost call's list rather than being
// freed there and then, so a chain of any length needs no stack.
[[gnu::noinline]] void destroy_with_operands(Node* node) {
  static constinit thread_local SmallVector<Node*, 8>* waiting = nullptr;
  if (waiting != nullptr) return waiting->push_back(node);
  SmallVector<Node*, 8> dying = {node};
  waiting = &dying;
  while (!dying.empty()) {
    const std::unique_ptr<Node> next(dying.back());
    dying.pop_back();
  }
  waiting = nullptr;
}

[[gnu::noinline]] void destroy(Node* node) {
  if (Agenda::has(*node)) [[unlikely]] {
    const std::lock_guard lock(graph_mutex());
    Agenda::remove(*node);
  }
  if (node->recipe || node->is_in_a_table()) return destroy_with_operands(node);
  delete node;
}

}  // namespace

Recipe::Recipe(Primitive primitive, Operands operands)
    : primitive_(std::move(primitive)), origin_(Origin::current()), threads_(chosen_threads()) {
  operands_.append(operands);
  for (Node* operand : operands_) {
    retain(operand);
    operand->consumers_.fetch_add(1, std::memory_order_relaxed);
  }
}

Recipe::~Recipe() {
  for (Node* operand : operands_) {
    operand->consumers_.fetch_sub(1, std::memory_order_relaxed);
    release(operand);
  }
}

Node::~Node() {
  if (is_in_a_table()) [[unlikely]]
    NodeTables::erase(*this);
}

bool Node::any_trace_active() const { return std::ranges::any_of(traces, &Trace::is_active); }

bool Node::descends_from_variable() const {
  return std::ranges::any_of(
      traces, [](const auto& trace) { return trace->kind() == Trace::Kind::kVariables; });
}

TypeRef Node::hold_type() const { return entry_of(dtype); }

void retain(Node* node) { node->references_.increment(); }

void release(Node* node) {
  if (node->references_.decrement()) destroy(node);
}

std::mutex& graph_mutex() { return process_mutex<Node>(); }

NodeRef make_constant(DType dtype, Layout layout, BufferRef buffer, Backend& backend) {
  NodeRef node = NodeRef::adopt(new Node(dtype, std::move(layout), backend));
  node->publish(std::move(buffer));
  return node;
}

}  // namespace weft::detail
