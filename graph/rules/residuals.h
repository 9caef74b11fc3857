#pragma once

#include <vector>

#include <optional>

#include "weft/array/runtime/closure.h"
#include "weft/graph/rules/leaves.h"

namespace weft::detail {

// A callee with further outputs: the values from inside that its backward function takes.
struct Saving {
  Callee::Ref callee;
  int residuals;
};

// It saves only what a derivative may read. Of that, it saves the results of products, reductions
// and the like, and its first `carries` arguments, which a loop does not keep otherwise. The
// backward function computes the maps between those again. No derivative will be taken by the
// arguments that `constants` marks.
Saving with_residuals(const Callee& callee, int carries = 0,
                      const std::vector<bool>& constants = {});

// Whether the transform that sees this operation first is reverse mode, so that it has to save.
bool meets_reverse_mode(const Primitive& primitive, LeafSpan operands);

}  // namespace weft::detail
