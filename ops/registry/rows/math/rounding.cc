#include "weft/ops/math/rounding.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_UNARY_ROW(floor).not_differentiable(),
    WEFT_UNARY_ROW(ceil).not_differentiable(),
    WEFT_UNARY_ROW(trunc).not_differentiable(),
    WEFT_UNARY_ROW(rint).not_differentiable(),
    WEFT_ROW(fix, "x", ArrayLike).not_differentiable(),
    WEFT_ROW(around, "a, decimals=0", ArrayLike, Int).not_differentiable(),
    WEFT_ROW(round, "a, decimals=0", ArrayLike, Int).not_differentiable(),
};

}  // namespace
}  // namespace weft::detail::registry
