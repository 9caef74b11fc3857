#include "weft/ops/manipulation/take.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(choose, "a, choices, mode='raise'", ArrayLike, Arrays, std::string_view)
        .differentiable_only_in({"choices"}),
    WEFT_ROW(take, "a, indices, axis=None, mode='raise'", ArrayLike, ArrayLike, OptionalInt,
             std::string_view)
        .differentiable_only_in({"a"}),
    WEFT_ROW(take_along_axis, "arr, indices, axis=-1", ArrayLike, ArrayLike, OptionalInt)
        .differentiable_only_in({"arr"}),
    WEFT_ROW(unravel_index, "indices, shape", ArrayLike, Ints).not_differentiable(),
};

}  // namespace
}  // namespace weft::detail::registry
