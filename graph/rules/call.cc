#include "weft/graph/rules/call.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "weft/array/ir/inlining_scope.h"
#include "weft/array/prim/nodes.h"
#include "weft/array/runtime/apply.h"
#include "weft/array/runtime/tracing.h"
#include "weft/graph/rules/backward_function.h"
#include "weft/graph/rules/replay.h"
#include "weft/graph/rules/residuals.h"

namespace weft::detail {
namespace {

bool repeats_a_differentiated_array(LeafSpan arrays) {
  std::unordered_set<const Node*> seen;
  return std::ranges::any_of(arrays, [&](const Array& array) {
    return is_differentiated(*node_of(array)) && !seen.insert(node_of(array)).second;
  });
}

}  // namespace

bool must_inline(LeafSpan arguments) {
  const auto absorbs_calls = [](const std::shared_ptr<Trace>& trace) {
    return trace->is_active() &&
           (trace->kind() == Trace::Kind::kStaging || trace->kind() == Trace::Kind::kVariables);
  };
  return InliningScope::any_open() || ScopedTrace::any_open(Trace::Kind::kStaging) ||
         std::ranges::any_of(arguments, [&](const Array& argument) {
           return std::ranges::any_of(node_of(argument)->traces, absorbs_calls);
         });
}

Leaves call(const Callee::Ref& callee, LeafSpan arguments) {
  Call primitive = {callee, callee->has_effect()};
  if (must_inline(arguments) || repeats_a_differentiated_array(arguments) ||
      Followers(primitive, prim::nodes_of(arguments)).innermost_concrete().size() > 1) {
    return inlined(*callee, arguments);
  }
  if (meets_reverse_mode(primitive, arguments)) {
    const auto [saving, residuals] = with_residuals(*callee);
    primitive = {saving, primitive.has_effect, residuals};
  }
  Leaves results = prim::arrays_of(apply_call(primitive, prim::nodes_of(in_c_order(arguments))));
  results.resize(callee->function().outputs.size());
  return results;
}

void pull_back(const Call& call, const Backflow& flow) {
  const int residuals = call.residuals.value();
  const Changes so_far = flow.at_targets();
  const Changes arrived = flow.arrived();
  const auto backward = BackwardFunction::of(*call.callee, residuals, flow.active_operands(),
                                             forms_of(so_far), forms_of(arrived), flow.sweep);
  Changes sums = (*backward)(flow.operands, flow.results.last(residuals), so_far, arrived);
  for (size_t i = 0; i < sums.size(); ++i) {
    if (flow.targets[i] != nullptr) flow.targets[i]->restore(std::move(sums[i]));
  }
}

DualLeaves push_forward(const Call& call, LeafSpan operands, const Changes& tangents) {
  return (*TangentFunction::of(*call.callee, forms_of(tangents)))(operands, tangents);
}

Batches batch(const Call& call, std::span<const Batch> operands, int64_t size) {
  const auto for_all = for_all_examples(*call.callee, which_are_batched(operands), size);
  return as_batches(detail::call(for_all->callee, arrays_of(operands)), for_all->batched_results);
}

}  // namespace weft::detail
