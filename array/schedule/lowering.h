#pragma once

#include "weft/array/ir/function.h"
#include "weft/array/schedule/draft.h"

namespace weft::detail {

// The passes that compute the stored values of a simplified function, with the others fused in.
// Each is a kernel of its own, and they are in the order of the equations.
Tasks lower(const Function& function);

}  // namespace weft::detail
