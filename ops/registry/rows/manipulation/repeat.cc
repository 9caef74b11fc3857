#include "weft/ops/manipulation/repeat.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(repeat, "a, repeats, axis=None", ArrayLike, ArrayLike, OptionalInt)
        .shape_depends_on_data()
        .differentiable_only_in({"a"}),
    WEFT_ROW(tile, "A, reps", ArrayLike, Ints),
};

}  // namespace
}  // namespace weft::detail::registry
