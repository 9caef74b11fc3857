#include "weft/graph/explain.h"

#include "weft/array/prim.h"
#include "weft/array/runtime/control_flow.h"
#include "weft/array/schedule/printer.h"
#include "weft/graph/specialization.h"

namespace weft::detail {

namespace {

// With the plans of its loops and branches.
std::string describe(const Plan& plan) {
  return to_string(plan, [](const Primitive& primitive) {
    std::string text;
    for (const auto& inner : plans_inside(primitive)) {
      text += (text.empty() ? "" : "or, if the predicate is true:\n") + describe(*inner);
    }
    return is_fused_loop(primitive) ? text + "these run as one kernel, for many steps at a time\n"
                                    : text;
  });
}

}  // namespace

std::string explain_body(const JitArguments& arguments, const JitBody& body) {
  const auto traced = Specialization::trace(arguments.inputs(), body, Specialization::Use::kPlain);
  const OpScope scope("explain");
  if (traced == nullptr) {
    throw TraceError(
        "the function captures a variable, or an array that a transform is following, and so has "
        "no plan; pass that array as an argument");
  }
  return describe(traced->plan());
}

}  // namespace weft::detail
