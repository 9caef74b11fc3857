#include "weft/ops/generation/spacing.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(geomspace, "start, stop, num=50, dtype=None, *, endpoint=True, axis=0", ArrayLike,
             ArrayLike, Int, OptionalDType, SpacingOptions),
    WEFT_ROW(linspace, "start, stop, num=50, dtype=None, *, endpoint=True, axis=0", ArrayLike,
             ArrayLike, Int, OptionalDType, SpacingOptions),
    WEFT_ROW(linspace_with_step,
             "start, stop, num=50, dtype=None, *, endpoint=True, axis=0 -> samples, step",
             ArrayLike, ArrayLike, Int, OptionalDType, SpacingOptions),
    WEFT_ROW(logspace, "start, stop, num=50, dtype=None, *, endpoint=True, base=10.0, axis=0",
             ArrayLike, ArrayLike, Int, OptionalDType, LogspaceOptions),
};

}  // namespace
}  // namespace weft::detail::registry
