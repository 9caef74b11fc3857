#include "weft/ops/linalg/least_squares.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(linalg::lstsq, "a, b, rcond=None -> x, residuals, rank, s", ArrayLike, ArrayLike,
             std::optional<double>)
        .shape_depends_on_data(),
    WEFT_ROW(linalg::matrix_rank, "A, tol=None, *, hermitian=False, rtol=None", ArrayLike,
             OptionalArray, linalg::RankOptions)
        .not_differentiable(),
    WEFT_ROW(linalg::pinv, "a, rcond=None, *, hermitian=False, rtol=None", ArrayLike, OptionalArray,
             linalg::RankOptions)
        .differentiable_only_in({"a"}),
};

}  // namespace
}  // namespace weft::detail::registry
