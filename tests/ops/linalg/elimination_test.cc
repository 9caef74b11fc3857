// What holds of LU, Cholesky and the triangular solve on every device, at sizes that reach each
// kernel.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>

#include "weft/array/array.h"
#include "weft/graph/autodiff.h"
#include "weft/graph/cond.h"
#include "weft/graph/jit.h"
#include "weft/graph/vmap.h"
#include "weft/ops/generation/diagonal.h"
#include "weft/ops/generation/random.h"
#include "weft/ops/linalg/cholesky.h"
#include "weft/ops/linalg/products.h"
#include "weft/ops/linalg/solve.h"
#include "weft/tests/support/matchers.h"

namespace weft::testing {
namespace {

using linalg::matrix_transpose;
using ::testing::ThrowsMessage;

class EliminationTest : public ::testing::TestWithParam<int64_t> {
 protected:
  Array noise(const Shape& shape) { return random_.normal(shape); }
  Array definite(int64_t count) {
    const Array a = noise({count, n_, n_});
    return linalg::matmul(a, matrix_transpose(a)) / n_ + eye(n_);
  }

  const int64_t n_ = GetParam();

 private:
  random::Generator random_{1};
};

// Without pivoting, the residual of a random system is far larger.
TEST_P(EliminationTest, SolvesARandomSystemToRounding) {
  const Array a = noise({2, n_, n_});
  const Array b = linalg::matmul(a, noise({n_, 70}));
  EXPECT_THAT(linalg::matmul(a, linalg::solve(a, b)), IsCloseTo(b, 2e-7 * (10 + n_)));
}

TEST_P(EliminationTest, TheFactorMultipliesBackAndSolves) {
  const Array a = definite(2);
  const Array b = noise({2, n_, 3});
  const Array l = linalg::cholesky(a);
  EXPECT_THAT(linalg::matmul(l, matrix_transpose(l)), IsCloseTo(a));
  EXPECT_THAT(linalg::matmul(a, linalg::cho_solve(l, b, {.lower = true})), IsCloseTo(b, 1e-5));
}

TEST_P(EliminationTest, OneBadMatrixHarmsNoOther) {
  const Array a = definite(3);
  for (const double bad : {nan, inf, 1e-30, 1e30}) {
    Array spoiled = a;
    spoiled.at(1) = a(1) * bad;
    const auto others = [](const Array& x) { return x(slice(none, none, 2)); };
    EXPECT_THAT(others(linalg::slogdet(spoiled).logabsdet),
                HasBitsOf(others(linalg::slogdet(a).logabsdet)));
    if (bad == inf) continue;  // Its pivots may come out as zero.
    EXPECT_THAT(others(linalg::inv(spoiled)), HasBitsOf(others(linalg::inv(a))));
    EXPECT_THAT(others(linalg::cholesky(spoiled)), HasBitsOf(others(linalg::cholesky(a))));
  }
}

TEST_P(EliminationTest, AnErrorNamesItsMatrixAndReachesWhatDependsOnIt) {
  Array a = definite(3);
  a.at(2, -1) = 0;
  EXPECT_THAT([&] { eval(linalg::inv(a) + 1); },
              ThrowsMessage<ValueError>("inv: singular matrix (matrix 2 of 3)"));
  EXPECT_THAT([&] { eval(jit([](const Array& x) { return linalg::cholesky(x); })(a(2))); },
              ThrowsMessage<ValueError>("cholesky: matrix is not positive definite"));
  EXPECT_THAT([&] { eval(linalg::solve_triangular(a(2), ones(n_))); },
              ThrowsMessage<ValueError>("solve_triangular: singular matrix"));
  EXPECT_THAT(linalg::det(a)(2), IsArray(0.0));
}

TEST_P(EliminationTest, ABranchThatIsNotTakenDoesNotFail) {
  const auto inverse_or_zero = [](const Array& x) {
    return cond(
        x(0, 0) != 0, [](const Array& a) { return linalg::inv(a); },
        [](const Array& a) { return a; }, x);
  };
  const Array scales = array({2.0, 0.0})(slice(), newaxis, newaxis);
  EXPECT_THAT(vmap(inverse_or_zero)(scales * eye(n_)), IsArray(scales / 4 * eye(n_)));
}

TEST_P(EliminationTest, TheDeterminantsSlopeIsJacobisFormula) {
  const Array a = eye(n_)(slice(none, none, -1)) + noise({n_, n_}) / (4 * n_);
  EXPECT_THAT(grad([](const Array& x) { return linalg::det(x); })(a),
              IsCloseTo(linalg::det(a) * linalg::inv(a).T(), 1e-4));
}

TEST_P(EliminationTest, NothingLeavesTheDevice) {
  const Array a = definite(2);
  eval(a);
  reset_stats();
  eval(linalg::solve(a, a) + linalg::inv(a) + linalg::cholesky(a) + linalg::det(a)(0));
  EXPECT_EQ(stats().transfers, 0);
}

TEST_P(EliminationTest, ThreadsChangeNoBit) {
  const Array a = definite(n_ < 100 ? 500 : 1);
  const auto on = [&](int threads) {
    const ScopedContext context({.threads = threads});
    return linalg::inv(a) + linalg::cholesky(a);
  };
  EXPECT_THAT(on(3), HasBitsOf(on(1)));
}

INSTANTIATE_TEST_SUITE_P(Sides, EliminationTest, ::testing::Values(3, 13, 37, 270));

}  // namespace
}  // namespace weft::testing
