#include "weft/ops/math/bitwise.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_BINARY_ROW(bitwise_and).not_differentiable(),
    WEFT_BINARY_ROW(bitwise_or).not_differentiable(),
    WEFT_BINARY_ROW(bitwise_xor).not_differentiable(),
    WEFT_UNARY_ROW(invert).not_differentiable(),
    WEFT_BINARY_ROW(left_shift).not_differentiable(),
    WEFT_BINARY_ROW(right_shift).not_differentiable(),
};

}  // namespace
}  // namespace weft::detail::registry
