#pragma once

#include "weft/array/core/node.h"

namespace weft::detail {

// The size of a kernel. Past it, one more trip through memory costs little beside the kernel.
inline constexpr int64_t kMaxOperations = 96;

// The backlog of a new pending node over `operands`. If that would hold too many operations,
// inputs or bytes, the operands are computed first, so an endless loop needs constant memory.
Backlog limit_backlog(Operands operands);

}  // namespace weft::detail
