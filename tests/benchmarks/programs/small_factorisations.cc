// Stacks of many small matrices.

#include "weft/ops/generation/diagonal.h"
#include "weft/ops/linalg/decompose.h"
#include "weft/ops/linalg/solve.h"
#include "weft/ops/manipulation/transpose.h"
#include "weft/ops/math/products.h"
#include "weft/tests/benchmarks/programs/program.h"

namespace weft::benchmarks {
namespace {

// The large entries are off the diagonal, so that the solver has to pivot.
Inputs systems(Generator& rng, int64_t count) {
  const Array shuffled = np::eye(4)({2, 0, 3, 1});
  return {5 * shuffled + rng.uniform({count, 4, 4}, {.low = -1}), rng.normal({count, 4, 1})};
}

Results solve_4x4(const Array& a, const Array& b) { return {np::linalg::solve(a, b)}; }

Inputs deformations(Generator& rng, int64_t count) {
  return {np::eye(3) + rng.uniform({count, 3, 3}, {.low = -0.25, .high = 0.25})};
}

// What a finite-element code needs of each element's Jacobian.
Results inverse_3x3(const Array& a) { return {np::linalg::inv(a), np::linalg::det(a)}; }

Inputs covariances(Generator& rng, int64_t count) {
  const Array a = rng.normal({count, 6, 6});
  return {np::matmul(a, np::swapaxes(a, 1, 2)) + np::eye(6), rng.normal({count, 6, 1})};
}

// A sample from each normal distribution.
Results cholesky_6x6(const Array& covariance, const Array& noise) {
  return {np::matmul(np::linalg::cholesky(covariance), noise)};
}

}  // namespace

std::vector<Program> small_factorisation_programs() {
  return {program("solve_4x4", systems, solve_4x4),
          program("inverse_3x3", deformations, inverse_3x3),
          program("cholesky_6x6", covariances, cholesky_6x6)};
}

}  // namespace weft::benchmarks
