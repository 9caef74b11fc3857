#include "weft/ops/math/cumulative.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(cumsum, "a, axis=None, *, dtype=None", ArrayLike, OptionalInt, DTypeOptions),
    WEFT_ROW(nancumsum, "a, axis=None, *, dtype=None", ArrayLike, OptionalInt, DTypeOptions),
    WEFT_ROW(cumprod, "a, axis=None, *, dtype=None", ArrayLike, OptionalInt, DTypeOptions),
};

}  // namespace
}  // namespace weft::detail::registry
