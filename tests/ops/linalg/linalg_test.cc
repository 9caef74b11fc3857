// What the comparison with NumPy cannot see: C++ spellings and messages.

#include "weft/ops/linalg/linalg.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "weft/array/array.h"
#include "weft/tests/support/matchers.h"

namespace {

namespace np = weft;
namespace linalg = np::linalg;
using np::testing::IsCloseTo;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

TEST(SpellingTest, NormTakesANumberANameOrNone) {
  const np::Array x = np::array({{3, 4}, {0, 0}});
  EXPECT_THAT(linalg::norm(x, "nuc"), IsCloseTo(5.0));
  EXPECT_THAT(linalg::norm(x, np::inf), IsCloseTo(7.0));
  EXPECT_THAT(linalg::norm(x, np::none, 1), IsCloseTo({5.0, 0.0}));
  EXPECT_THAT(linalg::norm(x, 0, -1), IsCloseTo({2.0, 0.0}));
}

TEST(SpellingTest, OptionsAreNotReadAsAPositionalArgument) {
  const np::Array x = np::array({{3, 4}, {0, 0}});
  EXPECT_THAT(linalg::norm(x, {.keepdims = true}), IsCloseTo({{5.0}}));
  EXPECT_THAT(linalg::norm(x, 1, {.keepdims = true}), IsCloseTo({{4.0}}));
  const np::Array lower = np::array({{4, 9}, {0, 1}});
  EXPECT_THAT(linalg::pinv(lower, {.hermitian = true}), IsCloseTo({{0.25, 0.0}, {0.0, 1.0}}));
  EXPECT_EQ(linalg::matrix_rank({{4, 0}, {0, 1}}, {.rtol = 0.5}).item<int>(), 1);
}

TEST(SpellingTest, ResultsBindToNames) {
  const auto [u, s, vh] = linalg::svd({{3, 4, 0}}, {.full_matrices = false});
  EXPECT_THAT(u * s * vh, IsCloseTo({{3.0, 4.0, 0.0}}));
}

TEST(SpellingTest, TriangularSolversTakeKeywords) {
  const np::Array l = linalg::cholesky({{4, 2}, {2, 2}});
  EXPECT_THAT(linalg::solve_triangular(l, {2, 3}, {.lower = true}), IsCloseTo({1.0, 2.0}));
  EXPECT_THAT(linalg::cho_solve(l, {8, 6}, {.lower = true}), IsCloseTo({1.0, 2.0}));
  EXPECT_THAT(np::polyfit({0, 1, 2}, {1, 3, 9}, 1, {.w = {1, 1, 0}}), IsCloseTo({2.0, 1.0}));
}

TEST(PrecisionTest, TheDefaultCutoffFindsTheRankOfAFloat32Matrix) {
  const np::Array a = np::array({{1.0, 2.0, 3.0}, {3.0, 6.0, 9.0}, {7.0, 14.0, 21.0}});
  EXPECT_THAT(linalg::pinv(a), IsCloseTo(a.T() / (14 * 59)));
}

TEST(ErrorTest, SaysWhichMatrixOfAStackFailed) {
  EXPECT_THAT([] { linalg::inv({{{2}}, {{0}}, {{1}}}); },
              ThrowsMessage<np::ValueError>("inv: singular matrix (matrix 1 of 3)"));
}

TEST(ErrorTest, NamesTheFunctionThatWasCalledAndNotItsParts) {
  EXPECT_THAT([] { linalg::pinv({{np::nan}}); },
              ThrowsMessage<np::ValueError>(StartsWith("pinv: SVD did not converge")));
}

TEST(ErrorTest, RefusesBfloat16AsNumPyDoesFloat16) {
  EXPECT_THROW(linalg::det(np::ones({1, 1}, np::bfloat16)), np::DTypeError);
}

}  // namespace
