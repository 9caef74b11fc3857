// The kernels on Eigen. They copy into double precision, so that no algorithm is compiled for both.

#include <Eigen/Core>
#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <Eigen/SVD>
#include <algorithm>
#include <cmath>
#include <complex>
#include <concepts>
#include <limits>
#include <type_traits>
#include <utility>

#include "weft/ops/linalg/kernels/kernels.h"

namespace weft::detail::kernels {
namespace {

using Complex = std::complex<double>;

template <class T>
using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;

template <class T>
using COrder = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <class T>
using Single = std::conditional_t<std::same_as<T, double>, float, std::complex<float>>;

template <class T>
Matrix<T> load(const HostMatrix<const void>& input) {
  const auto [data, is_single, is_complex, rows, cols] = input;
  if (!is_single) return COrder<T>::Map(static_cast<const T*>(data), rows, cols);
  return COrder<Single<T>>::Map(static_cast<const Single<T>*>(data), rows, cols).template cast<T>();
}

template <class T>
void store(const Matrix<T>& values, const HostMatrix<void>& result) {
  const auto [data, is_single, is_complex, rows, cols] = result;
  if (is_single) {
    COrder<Single<T>>::Map(static_cast<Single<T>*>(data), rows, cols) =
        values.template cast<Single<T>>();
  } else {
    COrder<T>::Map(static_cast<T*>(data), rows, cols) = values;
  }
}

// A normal power of two near `magnitude`, if there is one.
double power_of_two_near(double magnitude) {
  if (magnitude == 0 || !std::isfinite(magnitude)) return 1;
  return std::max(std::ldexp(1.0, std::ilogb(magnitude)), std::numeric_limits<double>::min());
}

// Scales each row and its column inversely, by a power of two, until they are about as long.
// Returns what the rows were divided by. Rounding errors then stay small beside small eigenvalues.
template <class T>
Eigen::VectorXd balance(Matrix<T>& a) {
  Eigen::VectorXd scales = Eigen::VectorXd::Ones(a.rows());
  for (bool changed = true; std::exchange(changed, false);) {
    for (Eigen::Index i = 0; i < a.rows(); ++i) {
      const double column = a.col(i).template lpNorm<1>();
      const double row = a.row(i).template lpNorm<1>();
      const double scale = power_of_two_near(std::sqrt(2 * row) / std::sqrt(column));
      if (!(column * scale + row / scale < 0.95 * (column + row))) continue;
      a.col(i) *= scale;
      a.row(i) /= scale;
      scales[i] *= scale;
      changed = true;
    }
  }
  return scales;
}

template <class T>
bool householder_as(Inputs inputs, Results results) {
  // Eigen squares a column to find its length, which overflows or vanishes far from 1. Scaling one
  // by a power of two is exact, and changes only its column of r.
  Matrix<T> a = load<T>(inputs[0]);
  Eigen::VectorXd scales(a.cols());
  for (Eigen::Index j = 0; j < a.cols(); ++j) {
    scales[j] = power_of_two_near(a.col(j).cwiseAbs().maxCoeff());
    a.col(j) /= scales[j];
  }
  const Eigen::HouseholderQR<Matrix<T>> qr(a);
  a = qr.matrixQR();
  for (Eigen::Index j = 0; j < a.cols(); ++j) a.col(j).head(std::min(j + 1, a.rows())) *= scales[j];
  store<T>(a, results[0]);
  store<T>(qr.hCoeffs().conjugate(), results[1]);
  return true;
}

template <class T>
bool householder_product_as(Inputs inputs, Results results) {
  const Matrix<T> packed = load<T>(inputs[0]);
  const Eigen::VectorX<T> tau = load<T>(inputs[1]);
  Matrix<T> q = Matrix<T>::Identity(results[0].rows, results[0].cols);
  Eigen::VectorX<T> workspace;
  Eigen::householderSequence(packed, tau).applyThisOnTheLeft(q, workspace, q.rows() == q.cols());
  store<T>(q, results[0]);
  return true;
}

template <class T>
bool eigh_as(Inputs inputs, Results results) {
  const Matrix<T> a = load<T>(inputs[0]).template triangularView<Eigen::Lower>();
  if (!a.allFinite()) return false;
  const bool vectors = results.size() > 1;
  const Eigen::SelfAdjointEigenSolver<Matrix<T>> solver(
      a, vectors ? Eigen::ComputeEigenvectors : Eigen::EigenvaluesOnly);
  if (solver.info() != Eigen::Success) return false;
  store<double>(solver.eigenvalues(), results[0]);
  if (vectors) store<T>(solver.eigenvectors(), results[1]);
  return true;
}

template <class T>
bool eig_as(Inputs inputs, Results results) {
  Matrix<T> a = load<T>(inputs[0]);
  if (!a.allFinite()) return false;
  const Eigen::VectorXd scales = balance(a);
  using Solver = std::conditional_t<std::same_as<T, double>, Eigen::EigenSolver<Matrix<T>>,
                                    Eigen::ComplexEigenSolver<Matrix<T>>>;
  const Solver solver(a, results.size() > 1);
  if (solver.info() != Eigen::Success) return false;
  store<Complex>(solver.eigenvalues(), results[0]);
  if (results.size() == 1) return true;
  Eigen::MatrixXcd vectors = scales.asDiagonal() * solver.eigenvectors();
  for (Eigen::Index j = 0; j < vectors.cols(); ++j) vectors.col(j).normalize();
  store<Complex>(vectors, results[1]);
  return true;
}

template <class T>
bool svd_as(Inputs inputs, Results results) {
  const Matrix<T> a = load<T>(inputs[0]);
  if (!a.allFinite()) return false;
  if (a.size() == 0) {
    for (const auto& result : results.subspan(1)) {
      store<T>(Matrix<T>::Identity(result.rows, result.cols), result);
    }
    return true;
  }
  const bool vectors = results.size() > 1;
  const bool full = vectors && results[1].cols == a.rows() && results[2].rows == a.cols();
  const unsigned wanted = full      ? Eigen::ComputeFullU | Eigen::ComputeFullV
                          : vectors ? Eigen::ComputeThinU | Eigen::ComputeThinV
                                    : 0;
  // For complex numbers, divide and conquer would add too much to the download.
  using Solver =
      std::conditional_t<std::same_as<T, double>, Eigen::BDCSVD<Matrix<T>>,
                         Eigen::JacobiSVD<Matrix<T>, Eigen::HouseholderQRPreconditioner>>;
  // Eigen prefers these as a template argument, which would compile the algorithm three times.
  const Solver solver(a, wanted);
  if (solver.info() != Eigen::Success) return false;
  store<double>(solver.singularValues(), results[0]);
  if (vectors) {
    store<T>(solver.matrixU(), results[1]);
    store<T>(solver.matrixV().adjoint(), results[2]);
  }
  return true;
}

}  // namespace

// Eigen would otherwise size its blocks by the processor's caches, and the last bits of a result
// would change from one machine to the next.
void prepare() {
  [[maybe_unused]] static const bool pinned = [] {
    Eigen::setCpuCacheSizes(32 << 10, 1 << 20, 8 << 20);
    return true;
  }();
}

bool householder(Inputs inputs, Results results) {
  return (inputs[0].is_complex ? householder_as<Complex> : householder_as<double>)(inputs, results);
}

bool householder_product(Inputs inputs, Results results) {
  return (inputs[0].is_complex ? householder_product_as<Complex>
                               : householder_product_as<double>)(inputs, results);
}

bool eigh(Inputs inputs, Results results) {
  return (inputs[0].is_complex ? eigh_as<Complex> : eigh_as<double>)(inputs, results);
}

bool eig(Inputs inputs, Results results) {
  return (inputs[0].is_complex ? eig_as<Complex> : eig_as<double>)(inputs, results);
}

bool svd(Inputs inputs, Results results) {
  return (inputs[0].is_complex ? svd_as<Complex> : svd_as<double>)(inputs, results);
}

}  // namespace weft::detail::kernels
