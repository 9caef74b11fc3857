#pragma once

#include <cstdint>
#include <span>

// The factorisations, each of one matrix in host memory. Like NumPy's, they compute in float64.
namespace weft::detail::kernels {

// Elements in C order. A vector is one column, and a number has one row too.
template <class Void>
struct HostMatrix {
  Void* data;
  bool is_float32;  // Else float64.
  int64_t rows;
  int64_t cols;
};

using Inputs = std::span<const HostMatrix<const void>>;
using Results = std::span<const HostMatrix<void>>;

// Fills `results`, whose shapes the caller chooses, or returns false if the input has none.
using Kernel = bool (*)(Inputs inputs, Results results);

// Call this before any kernel. Eigen would otherwise size its blocks by the processor's caches, and
// the last bits of a result would change from one machine to the next.
void pin_block_sizes();

// (a, b) -> x with a x = b. Fails if `a` is singular.
bool solve(Inputs inputs, Results results);

// a -> its determinant.
bool det(Inputs inputs, Results results);

// a -> the derivative of its determinant by each element, also if it is singular.
bool cofactors(Inputs inputs, Results results);

// a -> (sign, logarithm of the magnitude) of the determinant.
bool slogdet(Inputs inputs, Results results);

// The lower triangle of a -> lower l with l l^T = a. Fails unless `a` is positive definite.
bool cholesky(Inputs inputs, Results results);

// a -> (packed, tau), as LAPACK leaves them: r on and above the diagonal, the reflectors below.
bool householder(Inputs inputs, Results results);

// (packed, tau) -> the leading columns of q, the product of the reflectors.
bool householder_product(Inputs inputs, Results results);

// The lower triangle of a -> ascending eigenvalues, or (eigenvalues, eigenvectors). Fails on NaN
// and infinity.
bool eigh(Inputs inputs, Results results);

// a -> descending s, or (s, u, vh). Fails on NaN and infinity.
bool svd(Inputs inputs, Results results);

}  // namespace weft::detail::kernels
