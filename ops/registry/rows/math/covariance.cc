#include "weft/ops/math/covariance.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(cov,
             "m, y=None, *, rowvar=True, bias=False, ddof=None, fweights=None, aweights=None, "
             "dtype=None",
             ArrayLike, OptionalArray, CovOptions)
        .differentiable_only_in({"m", "y", "aweights"}),
    WEFT_ROW(corrcoef, "x, y=None, *, rowvar=True, dtype=None", ArrayLike, OptionalArray,
             CorrcoefOptions),
};

}  // namespace
}  // namespace weft::detail::registry
