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

const Rows kRows([] { add_row("where", kWhere, {"condition", {"x", none}, {"y", none}}); });

}  // namespace
}  // namespace weft::detail::registry
