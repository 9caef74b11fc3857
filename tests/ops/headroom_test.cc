// A function does not overflow or drift inside when its result fits. The conformance suite has the
// short cases. These are the long ones, the gradients, and those of `nn`.

#include <cmath>
#include <cstdint>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/graph/autodiff.h"
#include "weft/graph/jit.h"
#include "weft/graph/nn/nn.h"
#include "weft/ops/manipulation/where.h"
#include "weft/ops/math/math.h"
#include "weft/tests/support/matchers.h"

namespace weft {
namespace {

using testing::HasBitsOf;
using testing::IsArray;
using testing::IsCloseTo;

TEST(QuantileTest, TheGapNeedNotFitTheDType) {
  EXPECT_THAT(quantile(array({30000, -10000}, int16), 0.5), IsArray(10000.0));
}

TEST(QuantileTest, AnInfiniteNeighbourCountsOnlyIfItHasWeight) {
  EXPECT_THAT(quantile({1.0, 2.0, inf}, {0.5, 0.75, 1.0}), IsArray({2.0, inf, inf}));
}

TEST(QuantileTest, ThePositionNeedNotFitTheDTypeOfQ) {
  EXPECT_THAT(quantile(zeros(70'000, float16), array(0.5, float16)), IsArray(array(0, float16)));
}

TEST(NormTest, TheGradientSurvivesSquaresThatDoNotFit) {
  const auto length = [](const Array& x) { return norm(x); };
  const Array half = array({300, 400}, float16);
  EXPECT_THAT(length(half), IsArray(array(500, float16)));
  EXPECT_THAT(grad(length)(half), IsArray(array({0.6, 0.8}, float16)));
  for (const double unit : {1e30, 1e-30}) {
    EXPECT_THAT(grad(length)(array({3 * unit, 4 * unit}, float32)), IsCloseTo({0.6, 0.8}));
  }
}

TEST(SpreadTest, TheGradientSurvivesSquaresThatDoNotFit) {
  const auto spread = [](const Array& x) { return weft::std(x); };
  for (const Array& x : {array({-300, 500}, float16), array({1e30, 3e30}, float32),
                         array({1e-30, 3e-30}, float32)}) {
    EXPECT_THAT(grad(spread)(x), IsCloseTo(array({-0.5, 0.5}, x.dtype())));
  }
}

TEST(SpreadTest, APlanStoresNoWideCopyOfTheInput) {
  const Array x = ones(1 << 18).to(Device::cpu());
  eval(x);
  const auto planned = jit([](const Array& values) { return var(values); });
  reset_stats();
  EXPECT_THAT(planned(x), IsArray(0.0));
  EXPECT_LT(stats().allocated_bytes, x.size());
}

TEST(ScatterTest, AGradientDoesNotDriftWhereManyIndicesMeet) {
  const Array index = zeros(3'000'000, int32);
  const auto total = [&](const Array& x) { return sum(x(index) * 0.1); };
  EXPECT_THAT(grad(total)(ones(2)), IsCloseTo({300'000.0, 0.0}, 1e-5));
}

TEST(ScatterTest, CrowdedAndLoneRowsGetTheirOwnTotalsOnAnyNumberOfThreads) {
  // Every second index is 7, and the others are the odd numbers.
  constexpr int kCount = 40'000;
  const Array index = where(arange(kCount) % 2 == 0, 7, arange(kCount));
  const Array weights = array({{{0.1, 0.2}}, {{0.3, 0.4}}, {{0.5, 0.6}}});
  const auto slopes = [&](int threads) {
    const ScopedContext scope({.threads = threads});
    const auto total = [&](const Array& x) { return sum(x(slice(), index) * weights); };
    return grad(total)(zeros({3, kCount, 2}));
  };
  const Array hits = where(arange(kCount) == 7, kCount / 2 + 1, arange(kCount) % 2);
  const Array alone = slopes(1);
  EXPECT_THAT(alone / maximum(hits, 1).astype(float32).reshape({kCount, 1}),
              IsCloseTo(weights * (hits > 0).reshape({kCount, 1}), 1e-5));
  EXPECT_THAT(slopes(3), HasBitsOf(alone));
}

TEST(CumsumTest, CountsPastTwoToThe24) {
  // A GPU need not hold two such columns in one array.
  const int columns = ones(1).device() == Device::cpu() ? 2 : 1;
  EXPECT_THAT(cumsum(ones({20'000'000, columns}), 0)(-1), IsArray(full(columns, 2e7)));
}

TEST(CumsumTest, EachOfManyColumnsKeepsItsOwnTotal) {
  const Array terms = (arange(3000) + 0.1) * ones({2, 300, 1});
  EXPECT_THAT(cumsum(terms, 1)(slice(), -1), IsCloseTo(terms(slice(), 0) * 300));
}

TEST(CumsumTest, NeitherItNorItsGradientDrifts) {
  constexpr int kLength = 1'000'000;
  const auto total = [](const Array& x) { return sum(cumsum(x, 0) * 0.1); };
  for (const int columns : {1, 2}) {
    const Array expected = full(columns, 0.1 * kLength);
    EXPECT_THAT(cumsum(full({kLength, columns}, 0.1), 0)(-1), IsCloseTo(expected));
    EXPECT_THAT(grad(total)(zeros({kLength, columns}))(0), IsCloseTo(expected));
  }
}

TEST(MatmulTest, ADeepProductDoesNotDrift) {
  constexpr int kDepth = 3'000'001;
  const Array rows = array({{1.0}, {2.0}}) * ones({2, kDepth});
  EXPECT_THAT(matmul(rows, full({kDepth, 2}, 0.1)),
              IsCloseTo(array({{0.1, 0.1}, {0.2, 0.2}}) * kDepth, 1e-5));
}

TEST(NnTest, LayerNormTakesActivationsWhoseSquaresDoNotFit) {
  EXPECT_THAT(nn::LayerNorm(2)(array({{1e25, 3e25}, {3e38, 2e38}, {5e37, 5e37}}, float32)),
              IsCloseTo({{-1.0, 1.0}, {1.0, -1.0}, {0.0, 0.0}}));
}

TEST(NnTest, LayerNormSeesASpreadInTheLastBit) {
  const double unit = 1 / std::sqrt(2 + 9 * 1e-5);
  EXPECT_THAT(nn::LayerNorm(3)(array({0.0, 0.0, 1.0}) + 0x1p23),
              IsCloseTo({-unit, -unit, 2 * unit}));
}

TEST(NnTest, OneSquaredErrorNeedNotFitTheDType) {
  const Array predicted = where(arange(1000) == 0, 1e20, zeros(1000));
  EXPECT_THAT(nn::mse_loss(predicted, zeros(1000)), IsCloseTo(array(1e37, float32)));
}

TEST(NnTest, LogsumexpTakesTheEdgesOfItsDType) {
  EXPECT_THAT(nn::logsumexp(zeros(70'000, float16)), IsArray(array(std::log(70'000), float16)));
  EXPECT_THAT(nn::logsumexp(array({3e38, -3e38}, float32)), IsArray(array(3e38, float32)));
}

}  // namespace
}  // namespace weft
