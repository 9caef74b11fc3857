// The kernels on Eigen. They copy into one matrix type, so that each algorithm is compiled once.

#include <Eigen/Core>
#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <Eigen/SVD>
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "weft/ops/linalg/kernels/kernels.h"

namespace weft::detail::kernels {
namespace {

using Matrix = Eigen::MatrixXd;

template <class Value>
using COrder = Eigen::Matrix<Value, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Matrix load(const HostMatrix<const void>& input) {
  const auto [data, is_float32, rows, cols] = input;
  if (!is_float32) return COrder<double>::Map(static_cast<const double*>(data), rows, cols);
  return COrder<float>::Map(static_cast<const float*>(data), rows, cols).cast<double>();
}

void store(const Matrix& values, const HostMatrix<void>& result) {
  const auto [data, is_float32, rows, cols] = result;
  if (is_float32) {
    COrder<float>::Map(static_cast<float*>(data), rows, cols) = values.cast<float>();
  } else {
    COrder<double>::Map(static_cast<double*>(data), rows, cols) = values;
  }
}

// A normal power of two near `magnitude`, if there is one.
double power_of_two_near(double magnitude) {
  if (magnitude == 0 || !std::isfinite(magnitude)) return 1;
  return std::max(std::ldexp(1.0, std::ilogb(magnitude)), std::numeric_limits<double>::min());
}

// Scales each row and its column inversely, by a power of two, until they are about as long.
// Returns what the rows were divided by. Rounding errors then stay small beside small eigenvalues.
Eigen::VectorXd balance(Matrix& a) {
  Eigen::VectorXd scales = Eigen::VectorXd::Ones(a.rows());
  for (bool changed = true; std::exchange(changed, false);) {
    for (Eigen::Index i = 0; i < a.rows(); ++i) {
      const double column = a.col(i).lpNorm<1>();
      const double row = a.row(i).lpNorm<1>();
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

void store_pairs(const Eigen::MatrixXcd& values, const HostMatrix<void>& result) {
  Matrix pairs(values.rows(), 2 * values.cols());
  for (Eigen::Index j = 0; j < values.cols(); ++j) {
    pairs.col(2 * j) = values.col(j).real();
    pairs.col(2 * j + 1) = values.col(j).imag();
  }
  store(pairs, {result.data, result.is_float32, pairs.rows(), pairs.cols()});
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
  // Eigen squares a column to find its length, which overflows or vanishes far from 1. Scaling one
  // by a power of two is exact, and changes only its column of r.
  Matrix a = load(inputs[0]);
  Eigen::VectorXd scales(a.cols());
  for (Eigen::Index j = 0; j < a.cols(); ++j) {
    scales[j] = power_of_two_near(a.col(j).cwiseAbs().maxCoeff());
    a.col(j) /= scales[j];
  }
  const Eigen::HouseholderQR<Matrix> qr(a);
  a = qr.matrixQR();
  for (Eigen::Index j = 0; j < a.cols(); ++j) a.col(j).head(std::min(j + 1, a.rows())) *= scales[j];
  store(a, results[0]);
  store(qr.hCoeffs(), results[1]);
  return true;
}

bool householder_product(Inputs inputs, Results results) {
  const Matrix packed = load(inputs[0]);
  const Eigen::VectorXd tau = load(inputs[1]);
  Matrix q = Matrix::Identity(results[0].rows, results[0].cols);
  Eigen::VectorXd workspace;
  Eigen::householderSequence(packed, tau).applyThisOnTheLeft(q, workspace, q.rows() == q.cols());
  store(q, results[0]);
  return true;
}

bool eigh(Inputs inputs, Results results) {
  const Matrix a = load(inputs[0]).triangularView<Eigen::Lower>();
  if (!a.allFinite()) return false;
  const bool vectors = results.size() > 1;
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(
      a, vectors ? Eigen::ComputeEigenvectors : Eigen::EigenvaluesOnly);
  if (solver.info() != Eigen::Success) return false;
  store(solver.eigenvalues(), results[0]);
  if (vectors) store(solver.eigenvectors(), results[1]);
  return true;
}

bool eig(Inputs inputs, Results results) {
  Matrix a = load(inputs[0]);
  if (!a.allFinite()) return false;
  const Eigen::VectorXd scales = balance(a);
  const Eigen::EigenSolver<Matrix> solver(a, results.size() > 1);
  if (solver.info() != Eigen::Success) return false;
  store_pairs(solver.eigenvalues().transpose(), results[0]);
  if (results.size() == 1) return true;
  Eigen::MatrixXcd vectors = scales.asDiagonal() * solver.eigenvectors();
  for (Eigen::Index j = 0; j < vectors.cols(); ++j) vectors.col(j).normalize();
  store_pairs(vectors, results[1]);
  return true;
}

bool svd(Inputs inputs, Results results) {
  const Matrix a = load(inputs[0]);
  if (!a.allFinite()) return false;
  if (a.size() == 0) {
    for (const auto& result : results) store(Matrix::Identity(result.rows, result.cols), result);
    return true;
  }
  const bool vectors = results.size() > 1;
  const bool full = vectors && results[1].cols == a.rows() && results[2].rows == a.cols();
  const unsigned wanted = full      ? Eigen::ComputeFullU | Eigen::ComputeFullV
                          : vectors ? Eigen::ComputeThinU | Eigen::ComputeThinV
                                    : 0;
  // Eigen prefers these as a template argument, which would compile the algorithm three times.
  const Eigen::BDCSVD<Matrix> solver(a, wanted);
  if (solver.info() != Eigen::Success) return false;
  store(solver.singularValues(), results[0]);
  if (vectors) {
    store(solver.matrixU(), results[1]);
    store(solver.matrixV().transpose(), results[2]);
  }
  return true;
}

}  // namespace weft::detail::kernels
