#include "weft/array/core/backlog.h"

#include <algorithm>

#include "weft/array/core/evaluate.h"
#include "weft/array/core/pending_graph.h"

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
}

Backlog as_input(const Node& node) {
  const int64_t bytes = node.buffer()->bytes();
  return {.inputs = node.size > 1 ? 1 : 0, .bytes = bytes, .largest_input = bytes};
}

// Takes constant time, but counts shared work once for each path to it.
Backlog estimate(Operands operands) {
  Backlog total = {.operations = 1};
  for (const Node* operand : operands) {
    add(total, operand->computed() ? as_input(*operand) : operand->backlog);
  }
  return total;
}

Backlog measure(Operands operands) {
  const std::lock_guard lock(graph_mutex());
  const PendingGraph graph(operands);
  Backlog total = {.operations = graph.size() + 1};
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
  for (int i = 0; i < graph.size(); ++i) count_inputs(graph[i].recipe->operands());
  return total;
}

}  // namespace

Backlog limit_backlog(Operands operands) {
  if (const Backlog bound = estimate(operands); within_limits(bound)) return bound;
  if (const Backlog exact = measure(operands); within_limits(exact)) return exact;
  evaluate(operands);
  return estimate(operands);
}

}  // namespace weft::detail
