#pragma once

#include "weft/array/cpu/codegen/ir/builder.h"
#include "weft/array/types/scalar_op.h"

namespace weft::detail::cpu::codegen {

// Whether the op on floats is one of array/elementary's.
bool is_elementary(ScalarOp op);

// Applies one to vectors of floats. A function of one operand ignores `y`.
Value elementary(ScalarOp op, Value x, Value y);

}  // namespace weft::detail::cpu::codegen
