#include "weft/ops/logic/equality.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(allclose, "a, b, *, rtol=1e-05, atol=1e-08, equal_nan=False", ArrayLike, ArrayLike,
             CloseOptions)
        .not_differentiable(),
    WEFT_ROW(array_equal, "a1, a2, *, equal_nan=False", ArrayLike, ArrayLike, ArrayEqualOptions)
        .not_differentiable(),
    WEFT_ROW(array_equiv, "a1, a2", ArrayLike, ArrayLike).not_differentiable(),
    WEFT_ROW(isclose, "a, b, *, rtol=1e-05, atol=1e-08, equal_nan=False", ArrayLike, ArrayLike,
             CloseOptions)
        .not_differentiable(),
};

}  // namespace
}  // namespace weft::detail::registry
