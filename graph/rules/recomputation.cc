#include "weft/graph/rules/recomputation.h"

#include "weft/array/runtime/apply.h"
#include "weft/graph/rules/forward.h"
#include "weft/graph/rules/linearize.h"
#include "weft/graph/rules/reverse.h"

namespace weft::detail {

prim::Rules by_running_again(const LeafFunction& function) {
  const auto backward = [=](const prim::Reversal& given) {
    ScopedTrace trace(Trace::Kind::kReverse);
    Leaves inputs = joined({given.inputs});
    Leaves tracked;
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (!given.wanted[i]) continue;
      inputs[i] = tracked.emplace_back(start_tracking(node_of(inputs[i]), trace.trace()));
    }
    const Leaves outputs = function(joined({inputs, given.saved}));
    const Leaves found = pull_back(trace.close(), tracked, outputs, given.cotangents);
    Leaves parts;
    for (auto next = found.begin(); const Array& input : given.inputs) {
      parts.push_back(given.wanted[parts.size()] ? *next++ : zeros_like(input));
    }
    return parts;
  };
  const auto forward = [=](const prim::Perturbation& given) {
    ForwardTrace trace;
    Leaves inputs = joined({given.inputs});
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (given.wanted[i]) inputs[i] = trace.track(inputs[i], Tangent::seed(given.tangents[i]));
    }
    const Leaves outputs = function(joined({inputs, given.saved}));
    return values_of(trace.take_tangents(outputs), outputs);
  };
  return {backward, forward};
}

}  // namespace weft::detail
