#include "weft/array/runtime/tracing.h"

#include <algorithm>
#include <utility>

#include "weft/array/runtime/apply.h"

namespace weft::detail {

bool inherit_traces(Traces& traces, const Primitive& primitive, Operands operands) {
  bool is_abstract = false;
  for (const Node* operand : operands) {
    if (operand->traces.empty()) [[likely]]
      continue;
    check_not_escaped(*operand);
    is_abstract |= operand->abstract;
    const CustomRule* custom = std::get_if<CustomRule>(&primitive);
    const bool stops_gradient = custom != nullptr && !custom->rule;
    for (const std::shared_ptr<Trace>& trace : operand->traces) {
      const bool follows = trace->open() && (!stops_gradient || trace->is_abstract());
      if (follows && !traces.contains(trace)) traces.push_back(trace);
    }
  }
  return is_abstract;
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

TracedOperation::TracedOperation(Primitive primitive, Operands operands)
    : primitive_(std::move(primitive)),
      operands_(operands),
      is_abstract_(inherit_traces(traces_, primitive_, operands)) {
  if (!has_effect(primitive_)) return;
  if (const ScopedTrace* scope = ScopedTrace::innermost_abstract()) {
    if (!traces_.contains(scope->trace())) traces_.push_back(scope->trace());
    is_abstract_ = true;
  }
  for (const std::shared_ptr<Trace>& trace : traces_) {
    const bool is_inner = owner_of_effect_ == nullptr || trace->opened_after(*owner_of_effect_);
    if (trace->is_abstract() && is_inner) owner_of_effect_ = trace.get();
  }
}

Results TracedOperation::adopt(Results results) const {
  if (traces_.empty()) return results;
  const std::shared_ptr<Recipe> recipe = make_recipe(true, primitive_, operands_);
  for (int index = 0; const NodeRef& result : results) {
    result->traces = traces_;
    result->abstract = is_abstract_;
    result->recipe = recipe;
    result->result_index = index++;
  }
  for (const std::shared_ptr<Trace>& trace : traces_) {
    trace->record({results, recipe, trace.get() == owner_of_effect_});
  }
  return results;
}

}  // namespace weft::detail
