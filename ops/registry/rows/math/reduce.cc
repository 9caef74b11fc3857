#include "weft/ops/math/reduce.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(sum, "a, axis=None, *, dtype=None, keepdims=False, initial=None", ArrayLike, Axes,
             SumOptions),
    WEFT_ROW(nansum, "a, axis=None, *, dtype=None, keepdims=False, initial=None", ArrayLike, Axes,
             SumOptions),
    WEFT_ROW(prod, "a, axis=None, *, dtype=None, keepdims=False, initial=None", ArrayLike, Axes,
             SumOptions),
    WEFT_ROW(max, "a, axis=None, *, keepdims=False, initial=None", ArrayLike, Axes,
             ExtremumOptions),
    WEFT_ROW(min, "a, axis=None, *, keepdims=False, initial=None", ArrayLike, Axes,
             ExtremumOptions),
    WEFT_ROW(amax, "a, axis=None, *, keepdims=False, initial=None", ArrayLike, Axes,
             ExtremumOptions),
    WEFT_ROW(amin, "a, axis=None, *, keepdims=False, initial=None", ArrayLike, Axes,
             ExtremumOptions),
    WEFT_ROW(nanmax, "a, axis=None, *, keepdims=False, initial=None", ArrayLike, Axes,
             ExtremumOptions),
    WEFT_ROW(nanmin, "a, axis=None, *, keepdims=False, initial=None", ArrayLike, Axes,
             ExtremumOptions),
    WEFT_ROW(ptp, "a, axis=None, *, keepdims=False", ArrayLike, Axes, KeepDimsOptions),
    WEFT_ROW(argmax, "a, axis=None, *, keepdims=False", ArrayLike, OptionalInt, KeepDimsOptions)
        .not_differentiable(),
    WEFT_ROW(argmin, "a, axis=None, *, keepdims=False", ArrayLike, OptionalInt, KeepDimsOptions)
        .not_differentiable(),
    WEFT_ROW(count_nonzero, "a, axis=None, *, keepdims=False", ArrayLike, Axes, KeepDimsOptions)
        .not_differentiable(),
};

}  // namespace
}  // namespace weft::detail::registry
