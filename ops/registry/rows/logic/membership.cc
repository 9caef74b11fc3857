#include "weft/ops/logic/membership.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(in1d, "ar1, ar2, *, assume_unique=False, invert=False", ArrayLike, ArrayLike,
             IsinOptions)
        .not_differentiable(),
    WEFT_ROW(isin, "element, test_elements, *, assume_unique=False, invert=False", ArrayLike,
             ArrayLike, IsinOptions)
        .not_differentiable(),
};

}  // namespace
}  // namespace weft::detail::registry
