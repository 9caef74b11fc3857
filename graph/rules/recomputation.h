#pragma once

#include "weft/array/prim/custom_rule.h"
#include "weft/graph/rules/leaves.h"

namespace weft::detail {

// The ordinary derivatives of `function`, which takes a rule's inputs and then what it saved, and
// returns floats. They run it again.
prim::Rules by_running_again(const LeafFunction& function);

}  // namespace weft::detail
