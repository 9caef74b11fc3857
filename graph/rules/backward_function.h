#pragma once

#include <memory>
#include <vector>

#include "weft/array/runtime/closure.h"
#include "weft/graph/rules/change.h"
#include "weft/graph/rules/cotangent.h"
#include "weft/graph/rules/staging.h"

namespace weft::detail {

// Reverse mode through a callee whose last outputs are its residuals, traced once. It continues the
// sums of the arguments, so a gradient has the bits that it would have without the callee.
class BackwardFunction {
 public:
  // The forms are those of the sums of its arguments and of its results.
  static std::shared_ptr<const BackwardFunction> of(const Callee& forward, int residuals,
                                                    const std::vector<bool>& active,
                                                    const Forms& of_arguments,
                                                    const Forms& of_results, Sweep sweep);

  // The forms of what it returns.
  const Forms& forms() const { return forms_; }
  bool reads_argument(int position) const;

  // The sums of the arguments, once those of the results have been added.
  Changes operator()(LeafSpan arguments, LeafSpan residuals, const Changes& of_arguments,
                     const Changes& of_results) const;

 private:
  Staged staged_;
  Forms forms_;
};

}  // namespace weft::detail
