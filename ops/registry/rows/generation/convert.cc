#include "weft/ops/generation/convert.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(asarray, "a, dtype=None", ArrayLike, OptionalDType).view(),
    WEFT_ROW(asfarray, "a, dtype=None", ArrayLike, OptionalDType),
    WEFT_ROW(copy, "a", ArrayLike),
};

}  // namespace
}  // namespace weft::detail::registry
