#include "weft/graph/rules/tangent_function.h"

#include "weft/graph/rules/call.h"
#include "weft/graph/rules/forward.h"
#include "weft/graph/rules/replay.h"

namespace weft::detail {

std::shared_ptr<const TangentFunction> TangentFunction::of(const Callee& callee,
                                                           const Forms& forms) {
  return derived(callee, "tangent " + key_of(forms), [&] {
    Types inputs = argument_types(callee);
    const Types of_tangents = types_of(forms, inputs);
    inputs.insert(inputs.end(), of_tangents.begin(), of_tangents.end());

    TangentFunction function;
    function.staged_ = stage(inputs, [&](LeafSpan rest) {
      const LeafSpan arguments = take(rest, forms.size());
      const Changes tangents = take_changes(forms, rest);
      ForwardTrace trace;
      Leaves passed(arguments.begin(), arguments.end());
      for (size_t i = 0; i < passed.size(); ++i) {
        if (tangents[i].value) passed[i] = trace.track(passed[i], Tangent::of(tangents[i]));
      }
      const Leaves outputs = inlined(callee, passed);
      const Changes pushed = trace.finish(outputs);
      function.forms_ = forms_of(pushed);
      return joined({outputs, arrays_of(pushed)});
    });
    return function;
  });
}

DualLeaves TangentFunction::operator()(LeafSpan arguments, const Changes& tangents) const {
  const Leaves outputs =
      call(staged_.callee, joined({arguments, arrays_of(tangents), staged_.captures}));
  LeafSpan rest = outputs;
  const LeafSpan values = take(rest, forms_.size());
  return {{values.begin(), values.end()}, take_changes(forms_, rest)};
}

}  // namespace weft::detail
