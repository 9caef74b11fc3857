#include "weft/ops/math/quantile.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(median, "a, axis=None, *, keepdims=False", ArrayLike, Axes, KeepDimsOptions),
    WEFT_ROW(quantile, "a, q, axis=None, *, method='linear', keepdims=False, weights=None",
             ArrayLike, ArrayLike, Axes, QuantileOptions)
        .differentiable_only_in({"a", "q"}),
    WEFT_ROW(percentile, "a, q, axis=None, *, method='linear', keepdims=False, weights=None",
             ArrayLike, ArrayLike, Axes, QuantileOptions)
        .differentiable_only_in({"a", "q"}),
};

}  // namespace
}  // namespace weft::detail::registry
