// Derivatives of linear algebra at the points where central differences say nothing.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "weft/graph/autodiff.h"
#include "weft/ops/generation/diagonal.h"
#include "weft/ops/linalg/linalg.h"
#include "weft/ops/math/math.h"
#include "weft/tests/support/matchers.h"

namespace weft::testing {
namespace {

TEST(LinalgGradientTest, ANormAndItsSquareAreFlatAtZero) {
  const Array origin = zeros(3, float64);
  for (const double order : {1.0, 2.0, 3.0}) {
    const auto length = [=](const Array& x) { return linalg::norm(x, order); };
    EXPECT_THAT(grad(length)(origin), IsArray(origin));
    EXPECT_THAT(grad([&](const Array& x) { return square(length(x)); })(origin), IsArray(origin));
  }
}

TEST(LinalgGradientTest, ASingularDeterminantHasItsCofactors) {
  const Array a = array({{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}, float32);
  EXPECT_THAT(grad([](const Array& x) { return linalg::det(x); })(a),
              IsCloseTo(array({{-3, 6, -3}, {6, -12, 6}, {-3, 6, -3}}, float32)));
}

TEST(LinalgGradientTest, ADeterminantHasEveryOrderAtTheZeroMatrix) {
  const Array a = array({{2, 1, 0}, {1, 3, 1}, {0, 1, 4}}, float64);
  const auto cubic = [&](const Array& t) { return linalg::det(t * a); };  // 18 t^3.
  const Array zero = array(0, float64);
  EXPECT_THAT(grad(grad(cubic))(zero), IsArray(zero));
  EXPECT_THAT(grad(grad(grad(cubic)))(zero), IsCloseTo(array(108, float64)));
}

TEST(LinalgGradientTest, EqualValuesDoNoHarmIfTheVectorsAreNotUsed) {
  const Array unit = identity(3, float64);
  EXPECT_THAT(grad([](const Array& x) { return sum(linalg::eigh(x).eigenvalues); })(unit),
              IsCloseTo(unit));
  EXPECT_THAT(grad([](const Array& x) { return sum(linalg::svd(x).S); })(unit), IsCloseTo(unit));
}

TEST(LinalgGradientTest, AnEmptyMatrixHasAnEmptyGradient) {
  const auto everything = [](const Array& x) {
    return linalg::det(x) + sum(linalg::inv(x)) + sum(linalg::cholesky(x)) +
           sum(linalg::eigvalsh(x)) + sum(linalg::svd(x).U) + sum(linalg::qr(x).Q);
  };
  EXPECT_THAT(grad(everything)(zeros({0, 0})), IsArray(zeros({0, 0})));
}

}  // namespace
}  // namespace weft::testing
