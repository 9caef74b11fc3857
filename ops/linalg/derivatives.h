#pragma once

#include <vector>

#include "weft/array/prim.h"

// The backward functions of the factorisations. Each comment gives the inputs and the results.
//
// Of the cotangent of a self-adjoint input, only that part counts. A complex eigenvector, or pair
// of singular vectors, has a free phase, which the derivatives hold still.
namespace weft::detail {

// Vectors whose values are equal, to within rounding, can turn by any angle for the least change of
// the matrix. These give the same vectors, but such ones have an infinite slope. A derivative that
// depends on one of them is then NaN, and one that depends only on the others is right.
Array guard_eigenvectors(const Array& vectors, const Array& values);
// For the columns of u or v. Those of the longer side are as free if their value is zero.
Array guard_singular_vectors(const Array& vectors, const Array& values);

// a -> (q, r), the reduced factors, or r alone.
std::vector<Array> reverse_qr(const prim::Reversal& reversal);
std::vector<Array> reverse_qr_r(const prim::Reversal& reversal);

// a -> (eigenvalues, eigenvectors), or the eigenvalues alone.
std::vector<Array> reverse_eigh(const prim::Reversal& reversal);
std::vector<Array> reverse_eigvalsh(const prim::Reversal& reversal);
std::vector<Array> reverse_eig(const prim::Reversal& reversal);
std::vector<Array> reverse_eigvals(const prim::Reversal& reversal);

// a -> (s, u, vh), the reduced factors, or s alone.
std::vector<Array> reverse_svd(const prim::Reversal& reversal);
std::vector<Array> reverse_svdvals(const prim::Reversal& reversal);

}  // namespace weft::detail
