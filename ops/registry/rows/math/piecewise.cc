#include "weft/ops/math/piecewise.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_BINARY_ROW(maximum),
    WEFT_BINARY_ROW(minimum),
    WEFT_BINARY_ROW(fmax),
    WEFT_BINARY_ROW(fmin),
    WEFT_BINARY_ROW(heaviside).differentiable_only_in({"x2"}),
    WEFT_ROW(clip, "a, a_min=None, a_max=None, *, dtype=None", ArrayLike, OptionalArray,
             OptionalArray, UfuncOptions),
    WEFT_ROW(nan_to_num, "x, *, nan=0.0, posinf=None, neginf=None", ArrayLike, NanToNumOptions),
};

}  // namespace
}  // namespace weft::detail::registry
