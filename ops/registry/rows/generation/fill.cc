#include "weft/ops/generation/fill.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(empty, "shape, dtype=None", Ints, OptionalDType),
    WEFT_ROW(empty_like, "prototype, dtype=None, *, shape=None", ArrayLike, OptionalDType,
             LikeOptions)
        .not_differentiable(),
    WEFT_ROW(full_like, "a, fill_value, dtype=None, *, shape=None", ArrayLike, ArrayLike,
             OptionalDType, LikeOptions)
        .differentiable_only_in({"fill_value"}),
    WEFT_ROW(ones_like, "a, dtype=None, *, shape=None", ArrayLike, OptionalDType, LikeOptions)
        .not_differentiable(),
    WEFT_ROW(zeros_like, "a, dtype=None, *, shape=None", ArrayLike, OptionalDType, LikeOptions)
        .not_differentiable(),
};

}  // namespace
}  // namespace weft::detail::registry
