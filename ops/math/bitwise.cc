#include "weft/ops/math/bitwise.h"

#include "weft/ops/common/ufunc.h"
#include "weft/ops/math/generated/scopes.h"

namespace weft {

using enum detail::ScalarOp;

WEFT_BINARY_UFUNC(bitwise_and, kBitwiseAnd)
WEFT_BINARY_UFUNC(bitwise_or, kBitwiseOr)
WEFT_BINARY_UFUNC(bitwise_xor, kBitwiseXor)
WEFT_UNARY_UFUNC(invert, kInvert)
WEFT_BINARY_UFUNC(left_shift, kLeftShift)
WEFT_BINARY_UFUNC(right_shift, kRightShift)

WEFT_UNARY_UFUNC(bitwise_invert, kInvert)
WEFT_UNARY_UFUNC(bitwise_not, kInvert)
WEFT_BINARY_UFUNC(bitwise_left_shift, kLeftShift)
WEFT_BINARY_UFUNC(bitwise_right_shift, kRightShift)

Array bitwise_count(const ArrayLike& x) {
  const auto scope = scope_of::bitwise_count(x);
  const Array given = detail::operand_for(kLeftShift, x, none);
  const int64_t width = 8 * given.dtype().itemsize();
  // Unsigned, since the lowest signed value has no signed magnitude.
  Array n = given.astype(detail::integer_dtype(/*is_signed=*/false, width / 8));
  if (detail::is_signed(given.dtype())) n = detail::prim::select(given < 0, -n, n);
  // Each field of 2 bits gets its own count, then each of 4 and of 8, and the bytes are added up.
  const uint64_t all = UINT64_MAX >> (64 - width);
  n = n - ((n >> 1) & (all / 3));
  n = (n & (all / 5)) + ((n >> 2) & (all / 5));
  n = (n + (n >> 4)) & (all / 17);
  return ((n * (all / 255)) >> (width - 8)).astype(uint8);
}

}  // namespace weft
