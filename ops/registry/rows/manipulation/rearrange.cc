#include "weft/ops/manipulation/rearrange.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(flip, "m, axis=None", ArrayLike, Axes).view(),
    WEFT_ROW(fliplr, "m", ArrayLike).view(),
    WEFT_ROW(flipud, "m", ArrayLike).view(),
    WEFT_ROW(roll, "a, shift, axis=None", ArrayLike, Ints, Axes),
    WEFT_ROW(rot90, "m, k=1, axes=(0, 1)", ArrayLike, Int, Ints).view(),
};

}  // namespace
}  // namespace weft::detail::registry
