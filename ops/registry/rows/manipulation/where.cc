#include "weft/ops/manipulation/where.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

constexpr auto kWhere = [](const ArrayLike& condition, const OptionalArray& x,
                           const OptionalArray& y) {
  if (x.has_value() != y.has_value()) throw ValueError("where: needs both x and y, or neither");
  return OneOf<kArray | kArrays>{x.has_value() ? where(condition, x, y)
                                               : to_value(where(condition))};
};

const Rows kRows = {
    WEFT_ROW(argwhere, "a", ArrayLike).shape_depends_on_data().not_differentiable(),
    WEFT_ROW(flatnonzero, "a", ArrayLike).shape_depends_on_data().not_differentiable(),
    WEFT_ROW(nonzero, "a", ArrayLike).shape_depends_on_data().not_differentiable(),
    WEFT_ROW(select, "condlist, choicelist, default=0", Arrays, Arrays, ArrayLike)
        .differentiable_only_in({"choicelist", "default"}),
    row<"condition, x=None, y=None", ArrayLike, OptionalArray, OptionalArray>("where", kWhere)
        .shape_depends_on_data()
        .differentiable_only_in({"x", "y"}),
};

}  // namespace
}  // namespace weft::detail::registry
