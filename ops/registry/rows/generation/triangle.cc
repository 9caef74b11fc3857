#include "weft/ops/generation/triangle.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(tri, "N, M=None, k=0, dtype=None", Int, OptionalInt, Int, OptionalDType),
    WEFT_ROW(tril, "m, k=0", ArrayLike, Int),
    WEFT_ROW(tril_indices, "n, k=0, m=None -> rows, columns", Int, Int, OptionalInt),
    WEFT_ROW(tril_indices_from, "arr, k=0 -> rows, columns", ArrayLike, Int).not_differentiable(),
    WEFT_ROW(triu, "m, k=0", ArrayLike, Int),
    WEFT_ROW(triu_indices, "n, k=0, m=None -> rows, columns", Int, Int, OptionalInt),
    WEFT_ROW(triu_indices_from, "arr, k=0 -> rows, columns", ArrayLike, Int).not_differentiable(),
};

}  // namespace
}  // namespace weft::detail::registry
