#include "weft/graph/rules/backward_function.h"

#include <algorithm>
#include <string>
#include <utility>

#include "weft/array/runtime/apply.h"
#include "weft/graph/rules/call.h"
#include "weft/graph/rules/replay.h"
#include "weft/graph/rules/reverse.h"

namespace weft::detail {

std::shared_ptr<const BackwardFunction> BackwardFunction::of(const Callee& forward, int residuals,
                                                             const std::vector<bool>& active,
                                                             const Forms& of_arguments,
                                                             const Forms& of_results, Sweep sweep) {
  std::string key = "backward " + std::to_string(residuals) + static_cast<char>(sweep);
  for (const bool is_active : active) key += is_active ? 'a' : 'c';
  return derived(forward, key + key_of(of_arguments) + key_of(of_results), [&] {
    const Types arguments = argument_types(forward);
    const Types results = result_types(forward);
    Staging staging;
    const Leaves given = staging.placeholders(arguments);
    const Leaves argument_sums = staging.placeholders(types_of(of_arguments, arguments));
    const Leaves result_sums = staging.placeholders(types_of(of_results, results));
    LeafSpan rest = argument_sums;
    Changes sums = take_changes(of_arguments, rest);

    ScopedTrace recording(Trace::Kind::kReverse);
    Leaves passed = given;
    Leaves tracked;
    Changes of_tracked;
    for (size_t i = 0; i < passed.size(); ++i) {
      if (!active[i]) continue;
      passed[i] = tracked.emplace_back(start_tracking(node_of(given[i]), recording.trace()));
      of_tracked.push_back(std::move(sums[i]));
    }
    const Leaves outputs = inlined(forward, passed);
    // The forward function has run already. What it saved is cut out of this one, as inputs.
    staging.scope().disown_effects();
    Leaves saved = joined({std::span(outputs).last(residuals)});
    for (Array& value : saved) {
      // A constant may have other uses, and a branch gives one in place of the other's residual.
      if (!prim::is_abstract(value)) value = staging.placeholder(type_of(value));
    }
    const Leaves inputs = joined({given, saved, argument_sums, result_sums});

    rest = result_sums;
    of_tracked = continue_pull_back(recording.close(), tracked, std::move(of_tracked), outputs,
                                    take_changes(of_results, rest), sweep);
    for (size_t i = 0, next = 0; i < sums.size(); ++i)
      sums[i] = active[i] ? of_tracked[next++] : Change();
    BackwardFunction backward;
    backward.forms_ = forms_of(sums);
    backward.staged_ = staging.finish(inputs, arrays_of(sums));
    return backward;
  });
}

bool BackwardFunction::reads_argument(int position) const {
  const Function& function = staged_.callee->function();
  const Function::ValueId id = function.inputs[position];
  const auto reads_it = [&](const Function::Equation& equation) {
    return equation.operands.contains(id);
  };
  return function.outputs.contains(id) || std::ranges::any_of(function.equations, reads_it);
}

Changes BackwardFunction::operator()(LeafSpan arguments, LeafSpan residuals,
                                     const Changes& of_arguments, const Changes& of_results) const {
  const Leaves inputs = joined(
      {arguments, residuals, arrays_of(of_arguments), arrays_of(of_results), staged_.captures});
  // Whatever differentiates a backward function must see its operations.
  const auto is_followed = [](const Array& input) { return is_differentiated(*node_of(input)); };
  const Leaves outputs = std::ranges::any_of(inputs, is_followed) ? inlined(*staged_.callee, inputs)
                                                                  : call(staged_.callee, inputs);
  LeafSpan rest = outputs;
  return take_changes(forms_, rest);
}

}  // namespace weft::detail
