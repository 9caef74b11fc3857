#include "weft/array/core/node.h"

#include <algorithm>

#include "weft/array/core/op_scope.h"
#include "weft/array/core/process_mutex.h"
#include "weft/array/core/trace.h"

namespace weft::detail {

Recipe::Recipe(Primitive primitive, Operands operands)
    : primitive_(std::move(primitive)), function_(OpScope::current()) {
  operands_.append(operands);
  for (Node* operand : operands_) retain(operand);
}

Recipe::~Recipe() {
  for (Node* operand : operands_) release(operand);
}

bool Node::any_trace_open() const {
  return std::ranges::any_of(traces, [](const auto& trace) { return trace->open(); });
}

void retain(Node* node) { node->references_.increment(); }

// Takes each dying recipe's operands from it, so that a chain of any length is freed in a loop.
void release(Node* node) {
  if (!node->references_.decrement()) return;
  SmallVector<Node*, 8> dying = {node};
  while (!dying.empty()) {
    const std::unique_ptr<Node> next(dying.back());
    dying.pop_back();
    if (next->recipe.use_count() != 1) continue;
    for (Node* operand : next->recipe->operands_) {
      if (operand->references_.decrement()) dying.push_back(operand);
    }
    next->recipe->operands_.clear();
  }
}

std::mutex& graph_mutex() { return process_mutex<Node>(); }

NodeRef make_constant(DType dtype, Layout layout, BufferRef buffer, Backend& backend) {
  NodeRef node = NodeRef::adopt(new Node(dtype, std::move(layout), backend));
  node->publish(std::move(buffer));
  return node;
}

NodeRef make_uninitialized(DType dtype, const Shape& shape, Backend& backend) {
  NodeRef node = NodeRef::adopt(new Node(dtype, shape, backend));
  node->publish(backend.allocate(node->bytes()));
  return node;
}

}  // namespace weft::detail
