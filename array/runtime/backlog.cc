#include "weft/array/runtime/backlog.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "weft/array/runtime/evaluate.h"
#include "weft/array/runtime/pending_graph.h"

namespace weft::detail {
namespace {

// Enough for several steps of a simulation to be planned together.
constexpr uint64_t kMostOperations = 512;
// A reduction or a product counts for more, since its operands may be stored until it runs.
constexpr uint64_t kOperationsInReduction = 32;
constexpr uint64_t kMostInputs = 24;

// Pending work may be all that keeps its inputs alive. It may hold this many times the largest of
// them, and some slack, in which small arrays need not be counted closely.
constexpr int64_t kMaxBytesFactor = 4;
constexpr int64_t kSlackBytes = int64_t{128} << 20;

using Amount = Backlog::Amount;
constexpr std::array kCounts = {&Amount::operations, &Amount::inputs, &Amount::bytes};

constinit Amount all_deferred;  // Guarded by `graph_mutex`. Its counts may wrap round.

bool within_limits(const Backlog& backlog) {
  const auto [operations, inputs, bytes] = backlog.amount;
  return operations <= kMostOperations && inputs <= kMostInputs &&
         std::cmp_less_equal(bytes, kMaxBytesFactor * backlog.largest_input + kSlackBytes);
}

void add(Backlog& total, const Backlog& part) {
  for (const auto count : kCounts) total.amount.*count += part.amount.*count;
  total.largest_input = std::max(total.largest_input, part.largest_input);
  total.has_reduction |= part.has_reduction;
  total.is_urgent |= part.is_urgent;
}

Backlog as_operation(const Primitive& primitive) {
  const bool reduces = is<Reduce, Matmul>(primitive);
  return {.amount = {.operations = reduces ? kOperationsInReduction : 1},
          .has_reduction = reduces,
          .is_urgent = can_fail(primitive)};
}

Backlog as_input(const Node& node) {
  const int64_t bytes = node.buffer()->bytes();
  return {.amount = {.inputs = node.size > 1 ? 1U : 0U, .bytes = static_cast<uint64_t>(bytes)},
          .largest_input = bytes,
          .is_urgent = node.is_borrowed()};
}

// Takes constant time. A sum over the operands counts shared work once for each path to it, but
// that work is also no more than all that has been deferred since it began.
Backlog estimate(const Primitive& primitive, Operands operands) {
  Backlog total = as_operation(primitive);
  for (const Node* operand : operands) {
    if (operand->computed()) add(total, as_input(*operand));
  }
  total.since = all_deferred;
  for (const auto count : kCounts) all_deferred.*count += total.amount.*count;
  for (const Node* operand : operands) {
    if (operand->computed()) continue;
    const Backlog& behind = operand->recipe->deferral.backlog;
    add(total, behind);
    if (behind.since.operations < total.since.operations) total.since = behind.since;
  }
  for (const auto count : kCounts) {
    total.amount.*count = std::min(total.amount.*count, all_deferred.*count - total.since.*count);
  }
  return total;
}

Backlog measure(const Primitive& primitive, Operands operands, const PendingGraph& graph) {
  Backlog total = as_operation(primitive);
  AddressMap<bool> buffers;
  const auto count_inputs = [&](Operands candidates) {
    for (const Node* node : candidates) {
      if (!node->computed() || buffers.find(node->buffer().get()) != nullptr) continue;
      buffers.insert(node->buffer().get(), true);
      add(total, as_input(*node));
    }
  };
  count_inputs(operands);
  for (const Node* node : graph) {
    add(total, as_operation(node->recipe->primitive()));
    count_inputs(node->recipe->operands());
  }
  // As if it had all just been deferred.
  for (const auto count : kCounts) total.since.*count = all_deferred.*count - total.amount.*count;
  return total;
}

// The values that variables hold now, if most of the work is behind them. In a loop they are the
// state between two steps, which is less to store than the terms of half an expression, and gives
// the same plan each time.
std::vector<NodeRef> variables_behind(Operands operands, const PendingGraph& graph) {
  std::vector<Node*> variables;
  std::vector<bool> is_left(graph.size());
  const auto leave = [&](Operands nodes) {
    for (const Node* node : nodes) {
      if (graph.contains(node)) is_left[graph.position(node)] = true;
    }
  };
  leave(operands);
  for (int position = graph.size() - 1; position >= 0; --position) {
    Node& node = graph[position];
    if (node.recipe->deferral.is_update && node.references() > node.consumers()) {
      variables.push_back(&node);
    } else if (is_left[position]) {
      leave(node.recipe->operands());
    }
  }
  if (std::ranges::count(is_left, true) > graph.size() / 2) return {};
  std::vector<NodeRef> held;
  held.reserve(variables.size());
  for (Node* variable : variables) held.push_back(NodeRef::share(variable));
  return held;
}

}  // namespace

Backlog limit_backlog(const Primitive& primitive, Operands operands) {
  for (bool is_first = true;; is_first = false) {
    std::vector<NodeRef> variables;
    {
      const std::lock_guard lock(graph_mutex());
      const Backlog bound = estimate(primitive, operands);
      if (within_limits(bound) || std::ranges::all_of(operands, &Node::computed)) return bound;
      const PendingGraph graph(operands);
      const Backlog exact = measure(primitive, operands, graph);
      if (within_limits(exact)) return exact;
      if (is_first) variables = variables_behind(operands, graph);
    }
    SmallVector<Node*, 8> nodes;
    for (const NodeRef& variable : variables) nodes.push_back(variable.get());
    evaluate(nodes.empty() ? operands : Operands(nodes));
  }
}

}  // namespace weft::detail
