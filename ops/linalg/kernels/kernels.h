#pragma once

#include <cstdint>
#include <span>

// The factorisations, each of one matrix in host memory. They come from LAPACK, which but for QR
// computes in the matrix's own precision, and in WebAssembly from Eigen, in float64.
namespace weft::detail::kernels {

// Elements in C order. A vector is one column.
template <class Void>
struct HostMatrix {
  Void* data;
  bool is_single;  // Else in double precision.
  bool is_complex;
  int64_t rows;
  int64_t cols;
};

using Inputs = std::span<const HostMatrix<const void>>;
using Results = std::span<const HostMatrix<void>>;

// Fills `results`, whose shapes the caller chooses, or returns false if the input has none.
using Kernel = bool (*)(Inputs inputs, Results results);

// Call this before any kernel. Any number of threads may then run them.
void prepare();

// a -> (packed, tau), as LAPACK leaves them: r on and above the diagonal, the reflectors below.
bool householder(Inputs inputs, Results results);

// (packed, tau) -> the leading columns of q, the product of the reflectors.
bool householder_product(Inputs inputs, Results results);

// The lower triangle of a -> ascending eigenvalues, or (eigenvalues, eigenvectors). Fails on NaN
// and infinity.
bool eigh(Inputs inputs, Results results);

// a -> eigenvalues, or (eigenvalues, unit eigenvectors), which are always complex.
// Fails on NaN and infinity.
bool eig(Inputs inputs, Results results);

// a -> descending s, or (s, u, vh). Fails on NaN and infinity.
bool svd(Inputs inputs, Results results);

}  // namespace weft::detail::kernels
