#include "weft/ops/manipulation/unique.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(unique, "ar, *, axis=None, equal_nan=True", ArrayLike, UniqueOptions)
        .shape_depends_on_data()
        .not_differentiable(),
    WEFT_ROW(unique_all, "x -> values, indices, inverse_indices, counts", ArrayLike)
        .shape_depends_on_data()
        .not_differentiable(),
    WEFT_ROW(unique_counts, "x -> values, counts", ArrayLike)
        .shape_depends_on_data()
        .not_differentiable(),
    WEFT_ROW(unique_inverse, "x -> values, inverse_indices", ArrayLike)
        .shape_depends_on_data()
        .not_differentiable(),
};

}  // namespace
}  // namespace weft::detail::registry
