#include "weft/ops/manipulation/sort.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(argsort, "a, axis=-1, kind=None, *, stable=False, descending=False", ArrayLike,
             OptionalInt, std::optional<std::string_view>, SortOptions)
        .not_differentiable(),
    WEFT_ROW(sort, "a, axis=-1, kind=None, *, stable=False, descending=False", ArrayLike,
             OptionalInt, std::optional<std::string_view>, SortOptions),
};

}  // namespace
}  // namespace weft::detail::registry
