#pragma once

#include <string_view>

#include "weft/array/array.h"
#include "weft/ops/linalg/cholesky.h"  // IWYU pragma: export

// Factorisations of a matrix, or of each in a stack. Integers give the default float dtype.
//
// They are differentiable, with two limits. What a matrix does not determine has no derivative: to
// differentiate `qr_raw`, the complete `qr` of a tall matrix, or the full U and Vh of one that is
// not square is a TraceError. And a derivative is NaN if it depends on the vectors of eigenvalues
// or singular values that are equal to within rounding, or on the `qr` of dependent columns.
// Complex vectors have an arbitrary phase, which a derivative holds still.
namespace weft::linalg {

struct SvdOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool full_matrices = true;  // If false, `U` and `Vh` have only one vector for each of `S`.
  bool hermitian = false;     // The matrix is Hermitian, and only its lower triangle is read.
};

struct HermitianOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool hermitian = false;  // The matrix is Hermitian, and only its lower triangle is read.
};

struct QrResult {
  Array Q;
  Array R;
};

struct QrRawResult {
  Array h;
  Array tau;
};

struct EighResult {
  Array eigenvalues;
  Array eigenvectors;
};

struct EigResult {
  Array eigenvalues;
  Array eigenvectors;
};

struct SvdResult {
  Array U;
  Array S;
  Array Vh;
};

// Orthonormal columns Q and upper triangular R with Q R = a, with NumPy's signs. Q is square in
// mode "complete", and no wider than `a` in mode "reduced".
QrResult qr(const ArrayLike& a, std::string_view mode = "reduced");

// R alone: NumPy's mode "r".
Array qr_r(const ArrayLike& a);

// R and the Householder reflectors, packed and transposed, and their scales: NumPy's mode "raw".
QrRawResult qr_raw(const ArrayLike& a);

// The ascending eigenvalues of a symmetric or Hermitian matrix, and a unit column of any sign or
// phase for each. Only the triangle "L" or "U" is read; NaN or infinity there is a ValueError.
EighResult eigh(const ArrayLike& a, std::string_view UPLO = "L");

// The eigenvalues of `eigh` alone, which is faster.
Array eigvalsh(const ArrayLike& a, std::string_view UPLO = "L");

// The complex eigenvalues of any square matrix, in no set order, and a unit column for each. NaN or
// infinity is a ValueError.
EigResult eig(const ArrayLike& a);

// The eigenvalues of `eig` alone, which is faster.
Array eigvals(const ArrayLike& a);

// Orthonormal U and Vh and descending S with U diag(S) Vh = a. A pair of singular vectors may have
// either sign. NaN or infinity is a ValueError.
SvdResult svd(const ArrayLike& a, const SvdOptions& options = {});

// The singular values alone, which is faster: NumPy's `compute_uv=False`.
Array svdvals(const ArrayLike& x, const HermitianOptions& options = {});

}  // namespace weft::linalg

#include "weft/ops/linalg/generated/decompose.inc"  // IWYU pragma: export
