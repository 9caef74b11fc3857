#include "weft/ops/generation/random.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(rand, "shape, dtype=None", Ints, OptionalDType),
    WEFT_ROW(randint, "low, high=None, size=None, dtype='int64'", ArrayLike, OptionalArray,
             OptionalShape, DType)
        .not_differentiable(),
    WEFT_ROW(randn, "shape, dtype=None", Ints, OptionalDType),
};

}  // namespace
}  // namespace weft::detail::registry
