#include "weft/graph/rules/forward.h"

#include <algorithm>
#include <memory>
#include <unordered_map>
#include <utility>

#include "weft/array/prim.h"
#include "weft/array/prim/nodes.h"
#include "weft/array/runtime/apply.h"
#include "weft/array/runtime/interception.h"
#include "weft/array/runtime/shadow.h"
#include "weft/graph/rules/call.h"
#include "weft/graph/rules/cond.h"
#include "weft/graph/rules/custom_rule.h"
#include "weft/graph/rules/linearize.h"
#include "weft/graph/rules/loop.h"
#include "weft/graph/rules/partials.h"
#include "weft/graph/rules/replay.h"

namespace weft::detail {
namespace {

bool holds_function(const Primitive& primitive) { return is<Call, Loop, Cond>(primitive); }

// Whether any of them changes a result.
bool matter(const Primitive& primitive, const Tangents& tangents) {
  const Map* map = std::get_if<Map>(&primitive);
  for (int i = 0; i < std::ssize(tangents); ++i) {
    if (!tangents[i].is_zero() && (map == nullptr || !is_step_function(map->op, i))) return true;
  }
  return false;
}

Tangents failed(LeafSpan results, const std::exception_ptr& error) {
  Tangents tangents(results.size());
  for (size_t i = 0; i < results.size(); ++i) {
    if (is_inexact(results[i].dtype())) tangents[i].error = error;
  }
  return tangents;
}

// For an operation that holds no function, once it has its results.
Tangents tangents_of(const Primitive& primitive, LeafSpan operands, LeafSpan results,
                     Tangents& tangents) {
  const auto is_inexact_array = [](const Array& result) { return is_inexact(result.dtype()); };
  if (!matter(primitive, tangents) || std::ranges::none_of(results, is_inexact_array)) {
    return Tangents(results.size());
  }
  try {
    if (is<HostCall>(primitive)) throw TraceError(kNoDerivative);
    BackendChoice device;
    device.choose(node_of(results[0])->backend);
    if (const auto* rule = std::get_if<CustomRule>(&primitive)) {
      return push_forward(*rule, operands, results, tangents);
    }
    return {push_forward(primitive, Operation(operands, results[0]), tangents)};
  } catch (const TraceError&) {
    return failed(results, std::current_exception());
  }
}

// Runs one that does, with its tangents. If they do not exist, `alone` gives its results.
template <class Alone>
std::pair<Leaves, Tangents> run_with_tangents(const Primitive& primitive, LeafSpan operands,
                                              const Tangents& tangents, const Alone& alone) {
  std::exception_ptr error;
  try {
    if (matter(primitive, tangents)) {
      Changes changes;
      for (const Tangent& tangent : tangents) changes.push_back(tangent.as_change());
      const auto* call = std::get_if<Call>(&primitive);
      const auto* loop = std::get_if<Loop>(&primitive);
      DualLeaves duals = call != nullptr ? push_forward(*call, operands, changes)
                         : loop != nullptr
                             ? push_forward(*loop, operands, changes)
                             : push_forward(std::get<Cond>(primitive), operands, changes);
      Tangents pushed;
      for (const Change& change : duals.tangents) pushed.push_back(Tangent::of(change));
      return {std::move(duals.values), std::move(pushed)};
    }
  } catch (const TraceError&) {
    error = std::current_exception();
  }
  const Leaves results = alone();
  return {results, failed(results, error)};
}

Tangent* tangent_in(const std::shared_ptr<void>& entry) {
  return static_cast<Tangent*>(entry.get());
}

Duals carry_out(const Interception& operation) {
  const auto& [trace, primitive, nodes, values, apply, overwrites_first] = operation;
  Leaves operands;
  Tangents tangents;
  for (Node* node : nodes) {
    const std::shared_ptr<void> entry = tangent_of(*node, trace);
    tangents.push_back(entry ? *tangent_in(entry) : Tangent());
  }
  for (Node* value : values) operands.emplace_back(NodeRef::share(value));
  Leaves results;
  Tangents pushed;
  if (holds_function(primitive)) {
    // It may now meet reverse mode, and so have to save.
    const auto alone = [&] { return apply_again(operation.primitive, operands, {}); };
    std::tie(results, pushed) = run_with_tangents(primitive, operands, tangents, alone);
  } else {
    results = prim::arrays_of(apply());
    if (overwrites_first) set_tangent(*nodes[0], trace, nullptr);
    pushed = tangents_of(primitive, operands, results, tangents);
  }
  Duals duals;
  for (size_t i = 0; i < results.size(); ++i) {
    duals.values.push_back(NodeRef::share(node_of(results[i])));
    duals.tangents.push_back(pushed[i].is_zero() ? nullptr
                                                 : std::make_shared<Tangent>(std::move(pushed[i])));
  }
  return duals;
}

void check_exist(const Tangents& tangents) {
  for (const Tangent& tangent : tangents) {
    if (tangent.error) std::rethrow_exception(tangent.error);
  }
}

}  // namespace

ForwardTrace::ForwardTrace() : scope_(carry_out) {}

Array ForwardTrace::track(const Array& value, Tangent tangent) const {
  NodeRef node = start_tracking(node_of(value), scope_.trace());
  set_tangent(*node, *scope_.trace(), std::make_shared<Tangent>(std::move(tangent)));
  return Array(std::move(node));
}

Tangents ForwardTrace::take_tangents(LeafSpan outputs) {
  const Trace& trace = *scope_.trace();
  Tangents tangents;
  for (const Array& output : outputs) {
    const std::shared_ptr<void> entry = tangent_of(*node_of(output), trace);
    tangents.push_back(entry ? *tangent_in(entry) : Tangent());
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (!tangents[i].is_zero()) set_tangent(*node_of(outputs[i]), trace, nullptr);
  }
  scope_.close();
  check_exist(tangents);
  return tangents;
}

Changes ForwardTrace::finish(LeafSpan outputs) {
  Changes changes;
  for (const Tangent& tangent : take_tangents(outputs)) changes.push_back(tangent.as_change());
  return changes;
}

Tangents push_along(const Tape& tape, LeafSpan inputs, const Tangents& tangents, LeafSpan outputs) {
  // The keys are fixed first, since an enclosing trace may give a node its shadow meanwhile.
  std::unordered_map<const Node*, const Node*> keys;
  std::unordered_map<const Node*, int64_t> uses;
  const auto note = [&](const Node* node) {
    return keys.try_emplace(node, identity_of(node)).first->second;
  };
  for (const Array& output : outputs) ++uses[note(node_of(output))];
  for (const TapeEntry& entry : tape) {
    for (const Node* operand : entry.recipe->operands()) ++uses[note(operand)];
    for (const NodeRef& result : entry.results) note(result.get());
  }
  std::unordered_map<const Node*, Tangent> live;
  for (size_t i = 0; i < inputs.size(); ++i) live.emplace(note(node_of(inputs[i])), tangents[i]);
  const auto use = [&](const Node* node) {
    const auto found = live.find(keys.at(node));
    if (found == live.end()) return Tangent();
    return --uses[found->first] > 0 ? found->second : std::move(live.extract(found).mapped());
  };

  for (const TapeEntry& entry : tape) {
    const OriginScope scope(entry.recipe->origin());
    const Primitive& primitive = entry.recipe->primitive();
    Leaves operands;
    Tangents given;
    for (Node* operand : entry.recipe->operands()) {
      operands.emplace_back(NodeRef::share(operand));
      given.push_back(use(operand));
    }
    const auto is_used = [&](const NodeRef& result) {
      return uses.contains(keys.at(result.get()));
    };
    if (std::ranges::none_of(entry.results, is_used)) continue;
    const Leaves results = prim::arrays_of(entry.results);
    Tangents pushed = holds_function(primitive)
                          ? run_with_tangents(silenced(primitive), operands, given,
                                              [&] { return Leaves(results); })
                                .second
                          : tangents_of(primitive, operands, results, given);
    for (int i = 0; i < entry.results.size(); ++i) {
      if (!pushed[i].is_zero()) live.emplace(keys.at(entry.results[i].get()), std::move(pushed[i]));
    }
  }
  Tangents pushed;
  for (const Array& output : outputs) pushed.push_back(use(node_of(output)));
  check_exist(pushed);
  return pushed;
}

Leaves values_of(const Tangents& tangents, LeafSpan outputs) {
  Leaves values;
  for (size_t i = 0; i < outputs.size(); ++i) {
    values.push_back(tangents[i].value ? *tangents[i].value : zeros_like(outputs[i]));
  }
  return values;
}

}  // namespace weft::detail
