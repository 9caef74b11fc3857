#include "weft/ops/math/arithmetic.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_BINARY_ROW(add),
    WEFT_BINARY_ROW(subtract),
    WEFT_BINARY_ROW(multiply),
    WEFT_BINARY_ROW(divide),
    WEFT_BINARY_ROW(true_divide),
    WEFT_BINARY_ROW(floor_divide).not_differentiable(),
    WEFT_BINARY_ROW(remainder),
    WEFT_BINARY_ROW(fmod),
    WEFT_ROW(divmod, "x1, x2, *, dtype=None -> quotient, remainder", ArrayLike, ArrayLike,
             UfuncOptions),
    WEFT_BINARY_ROW(power),
    WEFT_BINARY_ROW(float_power),
    WEFT_UNARY_ROW(negative),
    WEFT_UNARY_ROW(positive),
    WEFT_UNARY_ROW(absolute),
    WEFT_UNARY_ROW(abs),
    WEFT_UNARY_ROW(sign).not_differentiable(),
    WEFT_BINARY_ROW(copysign),
    WEFT_UNARY_ROW(reciprocal),
    WEFT_UNARY_ROW(square),
    WEFT_UNARY_ROW(sqrt),
    WEFT_UNARY_ROW(cbrt),
    WEFT_BINARY_ROW(gcd).not_differentiable(),
    WEFT_BINARY_ROW(lcm).not_differentiable(),
};

}  // namespace
}  // namespace weft::detail::registry
