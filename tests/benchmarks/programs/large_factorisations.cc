// LU and Cholesky factorisations of one large matrix.

#include "weft/ops/generation/diagonal.h"
#include "weft/ops/linalg/decompose.h"
#include "weft/ops/linalg/solve.h"
#include "weft/ops/math/exponential.h"
#include "weft/ops/math/products.h"
#include "weft/ops/math/reduce.h"
#include "weft/tests/benchmarks/programs/program.h"
#include "weft/tests/benchmarks/programs/weights.h"

namespace weft::benchmarks {
namespace {

Inputs linear_system(Generator& rng, int64_t side, int64_t columns) {
  return {dense_weights(rng, side, side) + 2 * np::eye(side), rng.normal({side, columns})};
}

Results solve(const Array& a, const Array& b) { return {np::linalg::solve(a, b)}; }

Inputs positive_definite(Generator& rng, int64_t side) {
  const Array a = dense_weights(rng, side, side);
  return {np::matmul(a, a.T()) + np::eye(side)};
}

Results cholesky(const Array& a) { return {np::linalg::cholesky(a)}; }

Inputs observations(Generator& rng, int64_t count, int64_t queries, int64_t dimensions) {
  return {rng.normal({count, dimensions}), rng.normal(count), rng.normal({queries, dimensions})};
}

Array covariance(const Array& a, const Array& b) {
  const Array squares = np::sum(a * a, 1, {.keepdims = true}) + np::sum(b * b, 1);
  return np::exp(np::matmul(a, b.T()) - 0.5 * squares);
}

// The posterior mean and variance at each query.
Results gaussian_process(const Array& x, const Array& y, const Array& queries) {
  const Array cross = covariance(x, queries);
  const Array weights = np::linalg::solve(covariance(x, x) + 0.1 * np::eye(x.shape(0)), cross);
  return {np::matmul(y, weights), 1 - np::sum(cross * weights, 0)};
}

}  // namespace

std::vector<Program> large_factorisation_programs() {
  return {program("solve", linear_system, solve), program("cholesky", positive_definite, cholesky),
          program("gaussian_process", observations, gaussian_process)};
}

}  // namespace weft::benchmarks
