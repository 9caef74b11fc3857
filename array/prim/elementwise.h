#pragma once

#include "weft/array/handle.h"
#include "weft/array/ir/inlining_scope.h"  // IWYU pragma: export

namespace weft::detail::prim {

// What a function made of an array without values, while `jit` or `vmap` is still tracing.
struct TracedCall {
  Array argument;
  Array result;
};

// Whether each row of the function's result depends only on that row of its argument: not on other
// rows, on its position, or on their number. The argument of `longer` has one more row. Both calls
// must be made in an InliningScope.
bool is_elementwise(const TracedCall& call, const TracedCall& longer);

}  // namespace weft::detail::prim
