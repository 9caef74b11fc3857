#include "weft/array/runtime/tracing.h"

#include <algorithm>
#include <utility>

#include "weft/array/runtime/apply.h"
#include "weft/array/runtime/shadow.h"

namespace weft::detail {

namespace {

using TraceRef = std::shared_ptr<Trace>;

void add(Traces& traces, const TraceRef& trace) {
  if (!traces.contains(trace)) traces.push_back(trace);
}

// The last to open among those that pass `test`, or null.
template <class Test>
const Trace* innermost(const Traces& traces, const Test& test) {
  const Trace* found = nullptr;
  for (const TraceRef& trace : traces) {
    if (test(*trace) && (found == nullptr || trace->opened_after(*found))) found = trace.get();
  }
  return found;
}

bool is_inside(const Trace& trace, const Trace* other) {
  return trace.kind() != Trace::Kind::kVariables &&
         (other == nullptr || !other->opened_after(trace));
}

const Trace* innermost_abstract(const Traces& traces) {
  return innermost(traces, [](const Trace& trace) { return trace.is_abstract(); });
}

}  // namespace

Followers::Followers(const Primitive& primitive, Operands operands, bool stays_in_branch) {
  const CustomRule* custom = std::get_if<CustomRule>(&primitive);
  const bool stops_gradient = custom != nullptr && !custom->rule;
  for (const Node* operand : operands) {
    check_not_escaped(*operand);
    is_abstract |= operand->abstract;
    for (const TraceRef& trace : operand->traces) {
      if (trace->is_active() && (!stops_gradient || trace->is_abstract())) add(traces, trace);
    }
  }
  const auto join = [&](const ScopedTrace* scope) {
    if (scope == nullptr) return;
    add(traces, scope->trace());
    is_abstract = true;
  };
  if (stays_in_branch || !traces.empty()) join(ScopedTrace::innermost_branch());
  if (has_effect(primitive)) {
    join(ScopedTrace::innermost_abstract());
    owner_of_effect = innermost_abstract(traces);
  }
  if (traces.size() < 2) return;
  const auto is_closed = [](const Trace& trace) { return trace.reach() != Trace::Reach::kShared; };
  if (const Trace* body = innermost(traces, is_closed)) {
    for (int i = traces.size() - 1; i >= 0; --i) {
      if (!is_inside(*traces[i], body)) traces.erase_at(i);
    }
  }
}

Traces Followers::innermost_concrete() const {
  const Trace* last_abstract = innermost_abstract(traces);
  Traces inside;
  for (const TraceRef& trace : traces) {
    if (!trace->is_abstract() && is_inside(*trace, last_abstract)) inside.push_back(trace);
  }
  std::ranges::sort(inside,
                    [](const TraceRef& a, const TraceRef& b) { return b->opened_after(*a); });
  return inside;
}

std::shared_ptr<Recipe> make_recipe(bool is_tracked, const Primitive& primitive,
                                    Operands operands) {
  if (!is_tracked || is<View>(primitive) || std::ranges::none_of(operands, &Node::is_volatile)) {
    return std::make_shared<Recipe>(primitive, operands);
  }
  SmallVector<NodeRef, kMaxArity> held;
  SmallVector<Node*, kMaxArity> stable;
  for (Node* operand : operands) {
    stable.push_back(operand->tracked() ? operand : held.emplace_back(detach(operand)).get());
  }
  return std::make_shared<Recipe>(primitive, stable);
}

void record(Trace& trace, TapeEntry entry) {
  if (!trace.is_active()) return;
  trace.record(trace.kind() == Trace::Kind::kReverse ? without_unread_values(std::move(entry))
                                                     : std::move(entry));
}

Results adopt(Results results, const Followers& followers, const Primitive& primitive,
              Operands operands) {
  if (followers.traces.empty()) return results;
  const std::shared_ptr<Recipe> recipe = make_recipe(true, primitive, operands);
  for (int index = 0; const NodeRef& result : results) {
    result->traces = followers.traces;
    result->abstract = followers.is_abstract;
    if (result->abstract || result->descends_from_variable()) result->recipe = recipe;
    result->result_index = index++;
  }
  for (const TraceRef& trace : followers.traces) {
    record(*trace, {results, recipe, trace.get() == followers.owner_of_effect});
  }
  return results;
}

}  // namespace weft::detail
