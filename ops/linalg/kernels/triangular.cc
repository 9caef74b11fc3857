// The factorisations into triangular matrices.

#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <cmath>
#include <numbers>

#include "weft/ops/linalg/kernels/eigen.h"

namespace weft::detail::kernels {
namespace {

using Lu = Eigen::PartialPivLU<Matrix>;

bool is_singular(const Lu& lu) { return (lu.matrixLU().diagonal().array() == 0).any(); }

// The number fraction * 2^exponent, whose range no product of pivots leaves.
struct WideNumber {
  double fraction;
  int exponent;
};

WideNumber widen(double value) {
  WideNumber wide = {value, 0};
  if (std::isfinite(value)) wide.fraction = std::frexp(value, &wide.exponent);
  return wide;
}

WideNumber determinant(const Matrix& a) {
  const Lu lu(a);
  if (is_singular(lu)) return {0, 0};
  WideNumber product = {static_cast<double>(lu.permutationP().determinant()), 0};
  // The iterators of an empty diagonal bind a reference to null.
  for (Eigen::Index k = 0; k < lu.rows(); ++k) {
    const WideNumber factor = widen(lu.matrixLU()(k, k));
    const WideNumber fractions = widen(product.fraction * factor.fraction);
    product = {fractions.fraction, product.exponent + factor.exponent + fractions.exponent};
  }
  return product;
}

}  // namespace

void pin_block_sizes() {
  [[maybe_unused]] static const bool pinned = [] {
    Eigen::setCpuCacheSizes(32 << 10, 1 << 20, 8 << 20);
    return true;
  }();
}

bool solve(Inputs inputs, Results results) {
  const Lu lu(load(inputs[0]));
  if (is_singular(lu)) return false;
  store(lu.solve(load(inputs[1])), results[0]);
  return true;
}

bool det(Inputs inputs, Results results) {
  const auto [fraction, exponent] = determinant(load(inputs[0]));
  store(Matrix::Constant(1, 1, std::ldexp(fraction, exponent)), results[0]);
  return true;
}

// With p a = l u, the adjugate of `a` is det(p) adj(u) l^-1 p. That of u grows by a row and a
// column at a time, and no step divides by a pivot.
bool cofactors(Inputs inputs, Results results) {
  const Lu lu(load(inputs[0]));
  const Matrix& factors = lu.matrixLU();
  Matrix adjugate = Matrix::Zero(lu.rows(), lu.rows());
  auto leading_minor = static_cast<double>(lu.permutationP().determinant());
  for (Eigen::Index k = 0; k < lu.rows(); ++k) {
    adjugate.col(k).head(k) -= adjugate.topLeftCorner(k, k) * factors.col(k).head(k);
    adjugate.topLeftCorner(k, k) *= factors(k, k);
    adjugate(k, k) = leading_minor;
    leading_minor *= factors(k, k);
  }
  Matrix elimination = lu.permutationP();
  factors.triangularView<Eigen::UnitLower>().solveInPlace(elimination);
  store(Matrix(adjugate * elimination).transpose(), results[0]);
  return true;
}

bool slogdet(Inputs inputs, Results results) {
  const auto [fraction, exponent] = determinant(load(inputs[0]));
  const double sign = fraction == 0 ? 0 : fraction < 0 ? -1 : 1;
  const double logarithm = std::log(std::abs(fraction)) + exponent * std::numbers::ln2;
  store(Matrix::Constant(1, 1, sign), results[0]);
  store(Matrix::Constant(1, 1, logarithm), results[1]);
  return true;
}

bool cholesky(Inputs inputs, Results results) {
  Matrix a = load(inputs[0]);
  if (Eigen::LLT<Eigen::Ref<Matrix>>(a).info() != Eigen::Success) return false;
  store(a.triangularView<Eigen::Lower>(), results[0]);
  return true;
}

}  // namespace weft::detail::kernels
