#include "weft/array/runtime/interception.h"

#include <algorithm>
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

}  // namespace

bool is_followed_forward(const Primitive& primitive, Operands operands) {
  return std::ranges::any_of(operands, &Node::tracked) &&
         std::ranges::any_of(Followers(primitive, operands).innermost_concrete(), is_forward);
}

Results intercept(const Primitive& primitive, Operands operands, FunctionRef<Results()> apply,
                  bool overwrites_first) {
  const std::shared_ptr<Trace> trace = Followers(primitive, operands).innermost_concrete().back();
  Results aliases;
  {
    const HiddenTraces own_work(*trace);
    const Duals duals =
        is_forward(trace)
            ? trace->forward_rule()({*trace, primitive, operands, apply, overwrites_first})
            : Duals{apply(), {}};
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
