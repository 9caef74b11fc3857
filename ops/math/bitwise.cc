#include "weft/ops/math/bitwise.h"

#include "weft/ops/common/ufunc.h"

namespace weft {

using enum detail::ScalarOp;

WEFT_BINARY_UFUNC(bitwise_and, kBitwiseAnd)
WEFT_BINARY_UFUNC(bitwise_or, kBitwiseOr)
WEFT_BINARY_UFUNC(bitwise_xor, kBitwiseXor)
WEFT_UNARY_UFUNC(invert, kInvert)
WEFT_BINARY_UFUNC(left_shift, kLeftShift)
WEFT_BINARY_UFUNC(right_shift, kRightShift)

}  // namespace weft
