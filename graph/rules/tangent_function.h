#pragma once

#include <memory>

#include "weft/array/runtime/closure.h"
#include "weft/graph/rules/change.h"
#include "weft/graph/rules/staging.h"

namespace weft::detail {

// Results, each with its tangent.
struct DualLeaves {
  Leaves values;
  Changes tangents;
};

// Forward mode through a callee, traced once. It computes the results and their tangents together.
class TangentFunction {
 public:
  // The forms are those of the arguments' tangents.
  static std::shared_ptr<const TangentFunction> of(const Callee& callee, const Forms& forms);

  // Those of the results' tangents.
  const Forms& forms() const { return forms_; }

  DualLeaves operator()(LeafSpan arguments, const Changes& tangents) const;

 private:
  Staged staged_;
  Forms forms_;
};

}  // namespace weft::detail
