#include "weft/graph/explain.h"

#include "weft/array/prim.h"
#include "weft/array/schedule/printer.h"
#include "weft/graph/specialization.h"

namespace weft::detail {

std::string explain_body(const JitArguments& arguments, const JitBody& body) {
  const auto traced = Specialization::trace(arguments.inputs(), body, Specialization::Use::kPlain);
  const OpScope scope("explain");
  if (traced == nullptr) {
    throw TraceError(
        "the function captures a variable, or an array that a transform is following, and so has "
        "no plan; pass that array as an argument");
  }
  return to_string(traced->plan());
}

}  // namespace weft::detail
