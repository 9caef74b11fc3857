#include "weft/ops/math/norm.h"

#include "weft/ops/registry/row.h"
#include "weft/ops/registry/rows/common/norm_order.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(norm, "x, ord=None, axis=None, *, keepdims=False", ArrayLike, NormOrder, Axes,
             KeepDimsOptions),
};

}  // namespace
}  // namespace weft::detail::registry
