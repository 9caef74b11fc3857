#pragma once

#include <vector>

#include "weft/array/prim.h"

// The backward functions of the factorisations. Each comment gives the inputs and the results.
//
// Of the cotangent of a symmetric input, only the symmetric part counts.
namespace weft::detail {

// a -> l.
std::vector<Array> reverse_cholesky(const prim::Reversal& reversal);

// a -> (q, r), the reduced factors, or r alone.
std::vector<Array> reverse_qr(const prim::Reversal& reversal);
std::vector<Array> reverse_qr_r(const prim::Reversal& reversal);

// a -> (eigenvalues, eigenvectors), or the eigenvalues alone.
std::vector<Array> reverse_eigh(const prim::Reversal& reversal);
std::vector<Array> reverse_eigvalsh(const prim::Reversal& reversal);

// a -> (s, u, vh), the reduced factors, or s alone.
std::vector<Array> reverse_svd(const prim::Reversal& reversal);
std::vector<Array> reverse_svdvals(const prim::Reversal& reversal);

}  // namespace weft::detail
