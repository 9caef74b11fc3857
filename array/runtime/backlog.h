#pragma once

#include "weft/array/ir/node.h"

namespace weft::detail {

// The backlog of a new pending node of `primitive`. If that would hold too many operations, inputs
// or bytes, the operands are computed first, so an endless loop needs constant memory.
Backlog limit_backlog(const Primitive& primitive, Operands operands);

}  // namespace weft::detail
