#include "weft/graph/explain.h"

#include "weft/array/prim.h"
#include "weft/array/runtime/control_flow.h"
#include "weft/array/schedule/printer.h"
#include "weft/graph/specialization.h"

namespace weft::detail {

namespace {

std::string describe_inside(const Primitive& primitive) {
  std::string text;
  for (const auto& plan : plans_inside(primitive)) {
    text += (text.empty() ? "" : "or, if the predicate is true:\n") +
            to_string(*plan, &describe_inside);
  }
  return text;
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
  return to_string(traced->plan(), &describe_inside);
}

}  // namespace weft::detail
