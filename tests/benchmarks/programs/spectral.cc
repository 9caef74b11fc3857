// Eigenvalues and singular values. Neither result depends on the signs of the vectors.

#include "weft/ops/linalg/decompose.h"
#include "weft/ops/math/arithmetic.h"
#include "weft/ops/math/piecewise.h"
#include "weft/ops/math/products.h"
#include "weft/tests/benchmarks/programs/program.h"
#include "weft/tests/benchmarks/programs/weights.h"

namespace weft::benchmarks {
namespace {

Inputs covariance(Generator& rng, int64_t side) {
  const Array samples = dense_weights(rng, 3 * side, side);
  return {np::matmul(samples.T(), samples)};
}

// The matrix that whitens data of this covariance.
Results eigh(const Array& a) {
  const auto [values, vectors] = np::linalg::eigh(a);
  return {values, np::matmul(vectors / np::sqrt(values), vectors.T())};
}

Inputs matrix(Generator& rng, int64_t rows, int64_t columns) {
  return {dense_weights(rng, rows, columns)};
}

// Shrinks the singular values, as a step of matrix completion does.
Results svd(const Array& a) {
  const auto [u, s, vh] = np::linalg::svd(a, {.full_matrices = false});
  return {s, np::matmul(u * np::maximum(s - 1, 0), vh)};
}

}  // namespace

std::vector<Program> spectral_programs() {
  return {program("eigh", covariance, eigh), program("svd", matrix, svd)};
}

}  // namespace weft::benchmarks
