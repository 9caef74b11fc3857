#include "weft/ops/generation/diagonal.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(diag, "v, k=0", ArrayLike, Int),
    WEFT_ROW(diag_indices, "n, ndim=2", Int, Int),
    WEFT_ROW(diagflat, "v, k=0", ArrayLike, Int),
    WEFT_ROW(diagonal, "a, offset=0, axis1=0, axis2=1", ArrayLike, Int, Int, Int).view(),
    WEFT_ROW(eye, "N, M=None, k=0, dtype=None", Int, OptionalInt, Int, OptionalDType),
    WEFT_ROW(identity, "n, dtype=None", Int, OptionalDType),
    WEFT_ROW(trace, "a, offset=0, axis1=0, axis2=1, *, dtype=None", ArrayLike, Int, Int, Int,
             DTypeOptions),
};

}  // namespace
}  // namespace weft::detail::registry
