#include "weft/array/prim/planned.h"

#include <algorithm>

#include "weft/array/core/apply.h"
#include "weft/array/core/plan.h"
#include "weft/array/prim/nodes.h"
#include "weft/array/print/snapshot.h"

namespace weft::detail::prim {

std::vector<Array> run_as_plan(const Array& x,
                               const std::function<std::vector<Array>(const Reader&)>& passes) {
  ScopedTrace trace(Trace::Kind::kAbstract);
  std::vector<Array> results = passes([&] {
    NodeRef reading = start_tracking(node_of(snapshot(x)), trace.trace());
    reading->abstract = true;
    return Array(std::move(reading));
  });
  std::ranges::transform(Plan(trace.close(), {}, nodes_of(results)).run({}), results.begin(),
                         [](const NodeRef& node) { return Array(node); });
  return results;
}

Array planned(const Array& x, const std::function<Array(const Array&)>& passes) {
  const Node& node = *node_of(x);
  // Planning takes some tens of microseconds, and one pass over this much some hundreds.
  if (node.bytes() < kFarBytes || !node.computed() || node.tracked()) return passes(x);
  return run_as_plan(x, [&](const Reader& read) { return std::vector{passes(read())}; })[0];
}

}  // namespace weft::detail::prim
