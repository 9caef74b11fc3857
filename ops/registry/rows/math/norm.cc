#include "weft/ops/math/norm.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {

template <>
struct Reader<NormOrder> {
  static constexpr Kinds kKinds = kFloat | kString | kNone;
  static NormOrder read(const Value& value) {
    if (value.is_none()) return none;
    if (value.if_string() != nullptr) return *value.if_string();
    return Reader<double>::read(value);
  }
};

namespace {

const Rows kRows = {
    WEFT_ROW(norm, "x, ord=None, axis=None, *, keepdims=False", ArrayLike, NormOrder, Axes,
             KeepDimsOptions),
};

}  // namespace
}  // namespace weft::detail::registry
