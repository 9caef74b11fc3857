#include "weft/ops/logic/truth.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(all, "a, axis=None, *, keepdims=False", ArrayLike, Axes, KeepDimsOptions)
        .not_differentiable(),
    WEFT_ROW(any, "a, axis=None, *, keepdims=False", ArrayLike, Axes, KeepDimsOptions)
        .not_differentiable(),
    WEFT_ROW(sometrue, "a, axis=None, *, keepdims=False", ArrayLike, Axes, KeepDimsOptions)
        .not_differentiable(),
};

}  // namespace
}  // namespace weft::detail::registry
