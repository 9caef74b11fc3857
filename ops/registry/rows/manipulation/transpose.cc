#include "weft/ops/manipulation/transpose.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(moveaxis, "a, source, destination", ArrayLike, Ints, Ints).view(),
    WEFT_ROW(rollaxis, "a, axis, start=0", ArrayLike, Int, Int).view(),
    WEFT_ROW(swapaxes, "a, axis1, axis2", ArrayLike, Int, Int).view(),
    WEFT_ROW(transpose, "a, axes=None", ArrayLike, Axes).view(),
};

}  // namespace
}  // namespace weft::detail::registry
