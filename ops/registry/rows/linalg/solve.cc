#include "weft/ops/linalg/solve.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(linalg::det, "a", ArrayLike),
    WEFT_ROW(linalg::inv, "a", ArrayLike),
    WEFT_ROW(linalg::matrix_power, "a, n", ArrayLike, Int),
    WEFT_ROW(linalg::slogdet, "a -> sign, logabsdet", ArrayLike),
    WEFT_ROW(linalg::solve, "a, b", ArrayLike, ArrayLike),
};

}  // namespace
}  // namespace weft::detail::registry
