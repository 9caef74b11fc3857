#pragma once

#include "weft/array/handle.h"
#include "weft/array/types/scalar_op.h"

// The elementary functions of a complex array. Their branch cuts are C's, and the sign of a zero
// says on which side of a cut a number lies.
namespace weft::detail::prim {

Array complex_elementary(ScalarOp op, const Array& z);
Array complex_power(const Array& base, const Array& exponent);

}  // namespace weft::detail::prim
