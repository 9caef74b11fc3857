#include "weft/ops/linalg/decompose.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(linalg::cholesky, "a, *, upper=False", ArrayLike, linalg::CholeskyOptions),
    WEFT_ROW(linalg::eigh, "a, UPLO='L' -> eigenvalues, eigenvectors", ArrayLike, std::string_view),
    WEFT_ROW(linalg::eigvalsh, "a, UPLO='L'", ArrayLike, std::string_view),
    WEFT_ROW(linalg::qr, "a, mode='reduced' -> Q, R", ArrayLike, std::string_view),
    WEFT_ROW(linalg::qr_r, "a", ArrayLike),
    WEFT_ROW(linalg::qr_raw, "a -> h, tau", ArrayLike).not_differentiable(),
    WEFT_ROW(linalg::svd, "a, *, full_matrices=True, hermitian=False -> U, S, Vh", ArrayLike,
             linalg::SvdOptions),
    WEFT_ROW(linalg::svdvals, "x, *, hermitian=False", ArrayLike, linalg::HermitianOptions),
};

}  // namespace
}  // namespace weft::detail::registry
