#include "weft/ops/math/calculus.h"

#include "weft/ops/registry/row.h"
#include "weft/ops/registry/rows/common/per_axis.h"

namespace weft::detail::registry {

namespace {

const Rows kRows = {
    WEFT_ROW(diff, "a, n=1, axis=-1, *, prepend=None, append=None", ArrayLike, Int, Int,
             DiffOptions),
    WEFT_ROW(ediff1d, "ary, *, to_end=None, to_begin=None", ArrayLike, Ediff1dOptions),
    WEFT_ROW(gradient, "f, spacing=1, *, axis=None, edge_order=1", ArrayLike, PerAxis,
             GradientOptions),
    WEFT_ROW(trapz, "y, x=None, *, dx=1.0, axis=-1", ArrayLike, OptionalArray, TrapzOptions),
    WEFT_ROW(unwrap, "p, *, discont=None, axis=-1, period=6.283185307179586", ArrayLike,
             UnwrapOptions),
    WEFT_ROW(interp, "x, xp, fp, *, left=None, right=None, period=None", ArrayLike, ArrayLike,
             ArrayLike, InterpOptions),
};

}  // namespace
}  // namespace weft::detail::registry
