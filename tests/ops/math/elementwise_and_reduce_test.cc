#include <algorithm>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <iterator>
#include <map>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/ops/math/arithmetic.h"
#include "weft/ops/math/covariance.h"
#include "weft/ops/math/cumulative.h"
#include "weft/ops/math/exponential.h"
#include "weft/ops/math/piecewise.h"
#include "weft/ops/math/promotion.h"
#include "weft/ops/math/quantile.h"
#include "weft/ops/math/reduce.h"
#include "weft/ops/math/statistics.h"
#include "weft/tests/support/data.h"
#include "weft/tests/support/matchers.h"

namespace weft {
namespace {

using testing::IsArray;
using testing::IsCloseTo;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

TEST(CumsumTest, LongRowsOfWholeNumbersAreExact) {
  constexpr int kLength = 40'001;
  for (const DType dtype : {float32, float64}) {
    const Array counts = arange(1, kLength + 1).astype(dtype);
    const Array weights = array({{1}, {-2}, {3}}, dtype);
    EXPECT_THAT(cumsum(ones(kLength, dtype) * weights, 1), IsArray(counts * weights));
  }
}

TEST(CumsumTest, ALongSumOfPositiveValuesNeverFalls) {
  // Most are far below the rounding error of the total.
  const Array values = exp((arange(200'000) * 7919 % 101).astype(float32) * -0.3);
  EXPECT_TRUE(std::ranges::is_sorted(cumsum(values).to_vector<float>()));
}

TEST(SpellingTest, OptionsMayStandInForTheAxis) {
  const Array x = array({{1.0, 2.0}, {3.0, 6.0}});
  EXPECT_THAT(var(x, {.ddof = 1}), IsCloseTo(14.0 / 3));
  EXPECT_THAT(weft::std(x, {.ddof = 1}), IsCloseTo(std::sqrt(14.0 / 3)));
  EXPECT_THAT(sum(x, {.initial = 1}), IsArray(13.0));
  EXPECT_THAT(max(x, {.keepdims = true}), IsArray({{6.0}}));
  EXPECT_THAT(argmin(x, {.keepdims = true}), IsArray(array({{0}}, int64)));
  EXPECT_THAT(cumsum(x, {.dtype = int8}), IsArray(array({1, 3, 6, 12}, int8)));
  EXPECT_THAT(average({1, 2}, {.weights = {1, 3}}), IsArray(1.75));
  EXPECT_THAT(quantile(x, 0.5, {.method = "higher"}), IsArray(3.0));
}

TEST(SpellingTest, OptionsMayStandInForAnOptionalArray) {
  EXPECT_THAT(cov({1, 3}, {.ddof = 0}), IsArray(1.0));
  EXPECT_THAT(cov({1, 3}, {2, 0}), IsArray({{2.0, -2.0}, {-2.0, 2.0}}));
  EXPECT_THAT(corrcoef({{1, 2}, {3, 0}}, {.rowvar = false}), IsCloseTo({{1.0, -1.0}, {-1.0, 1.0}}));
  EXPECT_THAT(clip({1, 5}, 2, {.dtype = float64}), IsArray(array({2, 5}, float64)));
  EXPECT_THAT(clip({1, 5}, none, 2), IsArray({1, 2}));
}

TEST(SpellingTest, BracesAfterTheArrayAreAxes) {
  const Array x = ones({2, 3, 4});
  EXPECT_EQ(sum(x, {0}).shape(), Shape({3, 4}));
  EXPECT_EQ(sum(x, {0, 2}, {.keepdims = true}).shape(), Shape({1, 3, 1}));
  EXPECT_EQ(sum(x, Axes()).shape(), x.shape());
}

TEST(SpellingTest, ResultTypeTakesDTypesArraysAndNumbers) {
  EXPECT_EQ(result_type({int8, 1}), int8);
  EXPECT_EQ(result_type({ones(2, uint8), int8}), int16);
  EXPECT_EQ(result_type({"float16", 0.5}), float16);
  EXPECT_EQ(promote_types(float16, bfloat16), float32);
}

TEST(ErrorTest, NamesTheFunctionThatWasCalled) {
  EXPECT_THAT([] { lcm(1.5, 2); }, ThrowsMessage<DTypeError>(StartsWith("lcm: ")));
  EXPECT_THAT([] { amax(zeros(0)); }, ThrowsMessage<ValueError>(StartsWith("amax: ")));
  EXPECT_THAT([] { nanstd(zeros(2), 1); }, ThrowsMessage<IndexError>(StartsWith("nanstd: ")));
  EXPECT_THAT([] { percentile(zeros(2), 101); },
              ThrowsMessage<ValueError>(StartsWith("percentile: ")));
}

TEST(ArithmeticTest, IntegerDivisionRoundsDownWithoutOverflow) {
  const auto [quotient, rest] =
      divmod(array({-9, 9, -9, 125}, int8), array({4, -4, -4, -30}, int8));
  EXPECT_THAT(quotient, IsArray(array({-3, -3, 2, -5}, int8)));
  EXPECT_THAT(rest, IsArray(array({3, -3, -1, -25}, int8)));
}

TEST(ArithmeticTest, NarrowIntegersKeepTheirDType) {
  const Array x = array({200, 7}, uint8);
  EXPECT_THAT(floor_divide(x, array(2, uint8)), IsArray(array({100, 3}, uint8)));
  EXPECT_THAT(add(x, array(100, uint8)), IsArray(array({44, 107}, uint8)));
}

TEST(ReduceTest, NoElementsSumToZeroAndHaveNoMean) {
  const ScopedContext scope({.precision = Precision::numpy});
  const Array empty = zeros({0, 3}, float32);
  EXPECT_THAT(mean(empty), IsArray(array(nan, float32)));
  EXPECT_THAT(sum(empty, 0), IsArray(zeros(3, float32)));
}

TEST(ReduceTest, TheFirstNanWinsAnExtremum) {
  const ScopedContext scope({.precision = Precision::numpy});
  const Array x = array({2.0, 9.0, nan, -1.0, nan});
  EXPECT_THAT(argmax(x), IsArray(array(2, int64)));
  EXPECT_THAT(argmin(x), IsArray(array(2, int64)));
  EXPECT_THAT(max(x(slice(4))), IsArray(array(nan, float64)));
}

TEST(ReduceTest, Float32SumsCountPastTwoToThe24AlongAStridedAxis) {
  Array x = zeros({17'000'000, 2}, float32);
  x.edit<float>([](std::span<float> values) { std::ranges::fill(values, 1); });
  EXPECT_THAT(sum(x, 0), IsArray(full(2, 17'000'000, float32)));
}

TEST(ReduceTest, CompositionsAllocateNothingLikeTheirInput) {
  const Array x = array(std::vector<float>(1 << 20, 0.5F));
  reset_stats();
  eval(sum(exp(x * x + 1)), weft::std(x), nanvar(x), nanmax(x), count_nonzero(x),
       average(x, {.weights = x}), mean(logaddexp(clip(x, 0, 1), nan_to_num(x))));
  EXPECT_LT(stats().allocated_bytes, x.size() / 8);
}

// The nearest float32 is under 0.7, and over 0.1 and 0.3.
TEST(QuantileTest, NumbersChooseTheSameElementUnderEitherPrecision) {
  const Array x = arange(11);
  EXPECT_THAT(quantile(x, 0.7, {.method = "lower"}), IsArray(7));
  EXPECT_THAT(percentile(x, {10, 30}, {.method = "higher"}), IsArray({1, 3}));
}

double correct_digits(double value, double certified) {
  return -std::log10(std::abs((value - certified) / certified));
}

TEST(StatisticsTest, MatchNistsCertifiedValuesToWithinADigitOfNumPy) {
  const auto folder = testing::data_file("strd");
  if (!folder) GTEST_SKIP() << "WEFT_DATA has no strd folder.";
  // NumPy 2.5 gets all 15 certified digits of every mean, and of the other deviations.
  const std::map<std::string, double> numpy_digits = {
      {"Mavro", 13.12}, {"Michelso", 13.85}, {"NumAcc3", 9.46}, {"NumAcc4", 8.25}};

  std::ifstream table(*folder / "certified.tsv");
  std::string name;
  std::getline(table, name);
  int sets = 0;
  for (double count = 0, center = 0, spread = 0, correlation = 0;
       table >> name >> count >> center >> spread >> correlation; ++sets) {
    std::ifstream file(*folder / (name + ".txt"));
    const Array x = array(std::vector<double>(std::istream_iterator<double>(file), {}));
    ASSERT_EQ(x.size(), count) << name;
    EXPECT_GE(correct_digits(mean(x).item<double>(), center), 15 - 1) << name;
    EXPECT_GE(correct_digits(weft::std(x, {.ddof = 1}).item<double>(), spread),
              (numpy_digits.contains(name) ? numpy_digits.at(name) : 15) - 1)
        << name;
  }
  EXPECT_EQ(sets, 9);
}

}  // namespace
}  // namespace weft
