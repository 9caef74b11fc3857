#include "weft/ops/math/polynomial.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {

namespace {

const Rows kRows = {
    WEFT_ROW(polyadd, "a1, a2", ArrayLike, ArrayLike),
    WEFT_ROW(polysub, "a1, a2", ArrayLike, ArrayLike),
    WEFT_ROW(polymul, "a1, a2", ArrayLike, ArrayLike).shape_depends_on_data(),
    WEFT_ROW(polyder, "p, m=1", ArrayLike, Int),
    WEFT_ROW(polyint, "p, m=1, k=None", ArrayLike, Int, OptionalArray),
    WEFT_ROW(polyval, "p, x", ArrayLike, ArrayLike),
};

}  // namespace
}  // namespace weft::detail::registry
