#pragma once

#include <span>

#include "weft/array/handle.h"
#include "weft/array/ir/primitive.h"

namespace weft::detail::prim {

// Applies the primitive to stacks of one dtype, whose leading axes broadcast. The result is a
// constant to every derivative, until `with_derivative` gives it one. On a GPU, the error for a
// matrix that fails comes at the first read of anything that depends on it.
Array eliminate(const Eliminate& how, std::span<const Array> operands);

}  // namespace weft::detail::prim
