#include "weft/array/runtime/backlog.h"

#include <algorithm>

#include "weft/array/runtime/evaluate.h"
#include "weft/array/runtime/pending_graph.h"
#include "weft/array/schedule/fusion.h"

namespace weft::detail {
namespace {

constexpr int64_t kMaxInputs = 24;

// Pending work may be all that keeps its inputs alive. It may hold this many times the largest of
// them, and some slack, in which small arrays need not be counted closely.
constexpr int64_t kMaxBytesFactor = 4;
constexpr int64_t kSlackBytes = int64_t{128} << 20;

bool within_limits(const Backlog& backlog) {
  return backlog.operations <= kMaxOperations && backlog.inputs <= kMaxInputs &&
         backlog.bytes <= kMaxBytesFactor * backlog.largest_input + kSlackBytes;
}

void add(Backlog& total, const Backlog& part) {
  total.operations += part.operations;
  total.inputs += part.inputs;
  total.bytes += part.bytes;
  total.largest_input = std::max(total.largest_input, part.largest_input);
  total.has_reduction |= part.has_reduction;
  total.is_urgent |= part.is_urgent;
}

Backlog as_operation(const Primitive& primitive) {
  return {.operations = 1,
          .has_reduction = is<Reduce, Matmul>(primitive),
          .is_urgent = can_fail(primitive)};
}

Backlog as_input(const Node& node) {
  const int64_t bytes = node.buffer()->bytes();
  return {.inputs = node.size > 1 ? 1 : 0,
          .bytes = bytes,
          .largest_input = bytes,
          .is_urgent = node.is_borrowed()};
}

// Takes constant time, but counts shared work once for each path to it.
Backlog estimate(const Primitive& primitive, Operands operands) {
  Backlog total = as_operation(primitive);
  for (const Node* operand : operands) {
    add(total, operand->computed() ? as_input(*operand) : operand->recipe->deferral.backlog);
  }
  return total;
}

Backlog measure(const Primitive& primitive, Operands operands) {
  Backlog total = as_operation(primitive);
  SmallVector<const Node*, 32> inputs;
  SmallVector<const Buffer*, 32> buffers;
  const auto count_inputs = [&](Operands candidates) {
    for (const Node* node : candidates) {
      if (!node->computed() || inputs.contains(node)) continue;
      Backlog input = as_input(*node);
      if (buffers.contains(node->buffer().get())) input.bytes = 0;
      add(total, input);
      inputs.push_back(node);
      buffers.push_back(node->buffer().get());
    }
  };
  count_inputs(operands);
  for (const Node* node : PendingGraph(operands)) {
    add(total, as_operation(node->recipe->primitive()));
    count_inputs(node->recipe->operands());
  }
  return total;
}

}  // namespace

Backlog limit_backlog(const Primitive& primitive, Operands operands) {
  if (!std::ranges::all_of(operands, &Node::computed)) {
    {
      const std::lock_guard lock(graph_mutex());
      if (const Backlog bound = estimate(primitive, operands); within_limits(bound)) return bound;
      if (const Backlog exact = measure(primitive, operands); within_limits(exact)) return exact;
    }
    evaluate(operands);
  }
  return estimate(primitive, operands);
}

}  // namespace weft::detail
