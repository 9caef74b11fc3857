#include "weft/array/runtime/interception.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "weft/array/ir/node_table.h"
#include "weft/array/runtime/apply.h"
#include "weft/array/runtime/tracing.h"

namespace weft::detail {
namespace {

// An entry is replaced rather than changed, as other threads may be reading it. A node keeps its
// traces alive.
struct Tangents {
  SmallVector<std::pair<const Trace*, std::shared_ptr<void>>, 1> by_trace;
};

bool is_forward(const std::shared_ptr<Trace>& trace) {
  return trace->kind() == Trace::Kind::kForward;
}

// Pending work that held a pending alias would keep its tangent alive, and so one for every step.
NodeRef without_tangent(Node* node, const Trace& trace) {
  if (node->computed() || node->abstract || !tangent_of(*node, trace)) return NodeRef::share(node);
  const std::lock_guard lock(graph_mutex());
  return NodeRef::share(node->computed() ? node : node->recipe->operands()[0]);
}

Duals forward(const Trace& trace, const Primitive& primitive, Operands operands,
              FunctionRef<Results(Operands)> apply, bool overwrites_first) {
  SmallVector<NodeRef, kMaxArity> held;
  SmallVector<Node*, kMaxArity> values;
  for (Node* operand : operands) {
    values.push_back(held.emplace_back(without_tangent(operand, trace)).get());
  }
  const auto on_values = [&] { return apply(values); };
  return trace.forward_rule()({trace, primitive, operands, values, on_values, overwrites_first});
}

}  // namespace

bool is_followed_forward(const Primitive& primitive, Operands operands) {
  return std::ranges::any_of(operands, &Node::tracked) &&
         std::ranges::any_of(Followers(primitive, operands).innermost_concrete(), is_forward);
}

Results intercept(const Primitive& primitive, Operands operands,
                  FunctionRef<Results(Operands)> apply, bool overwrites_first) {
  const std::shared_ptr<Trace> trace = Followers(primitive, operands).innermost_concrete().back();
  Results aliases;
  {
    const HiddenTraces own_work(*trace);
    const Duals duals = is_forward(trace)
                            ? forward(*trace, primitive, operands, apply, overwrites_first)
                            : Duals{apply(operands), {}};
    for (const NodeRef& value : duals.values) aliases.push_back(start_tracking(value.get(), trace));
    for (int i = 0; i < duals.tangents.size(); ++i) {
      if (duals.tangents[i]) set_tangent(*aliases[i], *trace, duals.tangents[i]);
    }
  }
  if (!is_forward(trace)) record(*trace, {aliases, make_recipe(true, primitive, operands)});
  return aliases;
}

std::shared_ptr<void> tangent_of(const Node& node, const Trace& trace) {
  if (const auto tangents = NodeTable<Tangents>::find(node)) {
    for (const auto& [owner, tangent] : tangents->by_trace) {
      if (owner == &trace) return tangent;
    }
  }
  return nullptr;
}

void set_tangent(const Node& node, const Trace& trace, std::shared_ptr<void> tangent) {
  auto tangents = std::make_shared<Tangents>();
  if (const auto known = NodeTable<Tangents>::find(node)) {
    for (const auto& entry : known->by_trace) {
      if (entry.first != &trace) tangents->by_trace.push_back(entry);
    }
  }
  if (tangent) tangents->by_trace.emplace_back(&trace, std::move(tangent));
  NodeTable<Tangents>::set(node, std::move(tangents));
}

void share_tangents(const Node& from, const Node& to) {
  for (const std::shared_ptr<Trace>& trace : to.traces) {
    if (!is_forward(trace)) continue;
    if (auto tangent = tangent_of(from, *trace)) set_tangent(to, *trace, std::move(tangent));
  }
}

}  // namespace weft::detail
