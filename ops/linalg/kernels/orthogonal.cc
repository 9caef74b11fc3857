// The factorisations that are built of Householder reflections.

#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <Eigen/SVD>
#include <algorithm>
#include <cmath>
#include <limits>

#include "weft/ops/linalg/kernels/eigen.h"

namespace weft::detail::kernels {
namespace {

// A normal power of two near `magnitude`, if there is one.
double power_of_two_near(double magnitude) {
  if (magnitude == 0 || !std::isfinite(magnitude)) return 1;
  return std::max(std::ldexp(1.0, std::ilogb(magnitude)), std::numeric_limits<double>::min());
}

}  // namespace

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
