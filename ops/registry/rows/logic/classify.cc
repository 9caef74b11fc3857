#include "weft/ops/logic/classify.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_UNARY_ROW(isfinite).not_differentiable(),
    WEFT_UNARY_ROW(isinf).not_differentiable(),
    WEFT_UNARY_ROW(isnan).not_differentiable(),
    WEFT_UNARY_ROW(signbit).not_differentiable(),
    WEFT_ROW(isneginf, "x", ArrayLike).not_differentiable(),
    WEFT_ROW(isposinf, "x", ArrayLike).not_differentiable(),
    WEFT_ROW(isscalar, "element", ArrayLike).view().not_differentiable(),
};

}  // namespace
}  // namespace weft::detail::registry
