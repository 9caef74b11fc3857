#include "weft/ops/generation/random.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <thread>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/array/prim.h"
#include "weft/tests/support/matchers.h"

namespace weft {
namespace {

using random::Generator;
using ::testing::AllOf;
using ::testing::Each;
using ::testing::Ge;
using ::testing::HasSubstr;
using testing::IsArray;
using ::testing::Lt;
using ::testing::Not;
using ::testing::ThrowsMessage;

constexpr int kDraws = 200'000;

// Kolmogorov and Smirnov's test, which a true sample fails once in about 100,000 seeds.
template <class Cdf>
void expect_distribution(const Array& sample, Cdf cdf) {
  std::vector<double> values = sample.to_vector<double>();
  std::ranges::sort(values);
  const auto n = static_cast<double>(values.size());
  double distance = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    distance = std::max(distance, std::abs(cdf(values[i]) - (static_cast<double>(i) + 0.5) / n));
  }
  EXPECT_LT(distance * std::sqrt(n), 2.5);
}

// The values are the keys of `shares`, each within five standard deviations of its share.
void expect_shares(const Array& sample, const std::map<double, double>& shares) {
  std::map<double, double> counts;
  for (const double value : sample.to_vector<double>()) ++counts[value];
  ASSERT_EQ(counts.size(), shares.size());
  const auto n = static_cast<double>(sample.size());
  for (const auto& [value, p] : shares) {
    EXPECT_NEAR(counts[value], n * p, 5 * std::sqrt(n * p * (1 - p))) << "of value " << value;
  }
}

// The 20-round threefry2x32 rows of Random123's kat_vectors, with word 0 as the low half.
TEST(ThreefryTest, GivesThePublishedAnswers) {
  using Words = std::vector<uint64_t>;
  const Array counter = array(Words{0, ~uint64_t{0}, 0x85a308d3'243f6a88});
  const Array key = array(Words{0, ~uint64_t{0}, 0x03707344'13198a2e});
  const Array expected =
      array(Words{0x99ba4efe'6b200159, 0xbb002be7'1cb996fc, 0x483df7a0'c4923a9c});
  EXPECT_THAT(detail::prim::threefry(key, counter), IsArray(expected));
  EXPECT_THAT(detail::prim::threefry(full({5000, 3}, key), counter),
              IsArray(full({5000, 3}, expected)));
}

TEST(RandomTest, UniformsAndNormalsFollowTheirDistributions) {
  Generator rng(1);
  for (const DType dtype : {float16, float32, float64}) {
    SCOPED_TRACE(dtype);
    const Array flat = rng.uniform(kDraws, {.low = -1, .high = 3, .dtype = dtype});
    const Array bell = rng.normal(kDraws, {.loc = 1, .scale = 2, .dtype = dtype});
    EXPECT_EQ(flat.dtype(), dtype);
    EXPECT_EQ(bell.dtype(), dtype);
    expect_distribution(flat, [](double x) { return (x + 1) / 4; });
    expect_distribution(bell, [](double x) { return std::erfc((1 - x) / std::sqrt(8.0)) / 2; });
  }
}

// The sum of two independent uniforms is triangular.
TEST(RandomTest, NeighboursDrawsAndSeedsAreIndependent) {
  const auto triangle = [](double x) { return x < 1 ? x * x / 2 : 1 - (2 - x) * (2 - x) / 2; };
  Generator rng(2);
  const Array first = rng.uniform(kDraws);
  expect_distribution(first(slice(0, none, 2)) + first(slice(1, none, 2)), triangle);
  expect_distribution(first + rng.uniform(kDraws), triangle);
  expect_distribution(first + Generator(3).uniform(kDraws), triangle);
}

TEST(RandomTest, UniformNeverRoundsUpToHigh) {
  Generator rng(3);
  for (const auto& [dtype, low] : {std::pair(bfloat16, 0x1p7), std::pair(float16, 0x1p10),
                                   std::pair(float32, 0x1p23), std::pair(float64, 0x1p52)}) {
    SCOPED_TRACE(dtype);
    EXPECT_THAT(rng.uniform(20'000, {.dtype = dtype}).to_vector<double>(),
                Each(AllOf(Ge(0.0), Lt(1.0))));
    expect_shares(rng.uniform(20'000, {.low = low, .high = low + 2, .dtype = dtype}),
                  {{low, 0.5}, {low + 1, 0.5}});
  }
}

TEST(RandomTest, IntegersAreEquallyLikely) {
  Generator rng(4);
  expect_shares(rng.integers(-1, 2, kDraws, int8), {{-1, 1. / 3}, {0, 1. / 3}, {1, 1. / 3}});
  expect_shares(rng.integers(2, none, kDraws, bool_), {{0, 0.5}, {1, 0.5}});
  expect_distribution(rng.integers(INT64_MIN, uint64_t{1} << 63, kDraws),
                      [](double x) { return x * 0x1p-64 + 0.5; });
  // Over this range, a remainder of 64 bits would favour the low values, and a product of 64 bits
  // the multiples of three.
  const Array wide = rng.integers(0, uint64_t{3} << 62, kDraws, uint64);
  expect_distribution(wide, [](double x) { return x / (3 * 0x1p62); });
  expect_shares(wide % 3, {{0, 1. / 3}, {1, 1. / 3}, {2, 1. / 3}});
}

TEST(RandomTest, IntegersDoNotDependOnHowTheBoundsAreGiven) {
  EXPECT_THAT(Generator(5).integers(INT32_MIN, INT32_MAX, 1000),
              IsArray(Generator(5).integers(full(1000, INT32_MIN, int64), INT32_MAX)));
}

TEST(RandomTest, ParametersBroadcastAndSetTheDType) {
  Generator rng(6);
  const Array loc = array({1, 2}, float64);
  EXPECT_THAT(rng.normal({3, 2}, {.loc = loc, .scale = 0}), IsArray(full({3, 2}, loc)));
  EXPECT_THAT(rng.normal(1, {.scale = nan}), IsArray(full(1, nan)));
  EXPECT_THAT(rng.uniform({2}, {.low = {1, 2}, .high = {1, 2}}), IsArray(array({1.0, 2.0})));
  EXPECT_THAT(rng.integers({1, 5}, {2, 6}), IsArray(array({1, 5}, int64)));
  EXPECT_THAT(randint(255, 256, {2, 1}, uint8), IsArray(full({2, 1}, 255, uint8)));
  EXPECT_EQ(randint(10).shape(), Shape());
  EXPECT_EQ(randint(0, 0, {0}).shape(), Shape{0});
  EXPECT_EQ(randn({}).dtype(), float32);
  const ScopedContext scope({.precision = Precision::numpy});
  EXPECT_EQ(rand({2, 2}).dtype(), float64);
}

TEST(RandomTest, EveryPermutationIsEquallyLikely) {
  Generator rng(7);
  Array codes = zeros(3000, int64);
  for (int i = 0; i < codes.shape(0); ++i) {
    const Array order = rng.permutation(3);
    codes.at(i) = order(0) * 100 + order(1) * 10 + order(2);
  }
  const double p = 1. / 6;
  expect_shares(codes, {{12, p}, {21, p}, {102, p}, {120, p}, {201, p}, {210, p}});
}

TEST(RandomTest, PermutationAndChoiceMoveWholeSlices) {
  const Array x = arange(40).reshape({2, 20});
  EXPECT_THAT(Generator(8).permutation(x, {.axis = 1}),
              IsArray(x(slice(), Generator(8).permutation(20))));
  EXPECT_THAT(Generator(8).choice(x, {3, 4}, {.axis = -1}),
              IsArray(x(slice(), Generator(8).choice(20, {3, 4}))));
  EXPECT_THAT(Generator(8).choice({5, 6}, {.p = {0, 1}}), IsArray(array(6)));
}

TEST(RandomTest, ChoiceFollowsItsProbabilities) {
  Generator rng(9);
  expect_shares(rng.choice({4, 7}, kDraws), {{4, 0.5}, {7, 0.5}});
  expect_shares(rng.choice(5, kDraws, {.p = {0, 0.1, 0, 0.9, 0}}), {{1, 0.1}, {3, 0.9}});
}

TEST(RandomTest, ChoiceWithoutReplacementDrawsOneAfterAnother) {
  Generator rng(10);
  std::vector<int> all = rng.choice(100, {10, 10}, {.replace = false}).to_vector<int>();
  std::ranges::sort(all);
  EXPECT_THAT(array(all), IsArray(arange(100)));

  Array codes = zeros(3000, int64);
  for (int i = 0; i < codes.shape(0); ++i) {
    const Array pair = rng.choice(4, 2, {.replace = false, .p = {0, 0.5, 0.3, 0.2}});
    codes.at(i) = pair(0) * 10 + pair(1);
  }
  expect_shares(codes, {{12, 0.5 * 3 / 5},
                        {13, 0.5 * 2 / 5},
                        {21, 0.3 * 5 / 7},
                        {23, 0.3 * 2 / 7},
                        {31, 0.2 * 5 / 8},
                        {32, 0.2 * 3 / 8}});
}

TEST(RandomTest, StateAndSeedRepeatTheDraws) {
  random::seed(11);
  Generator rng(11);
  EXPECT_THAT(randn(5), IsArray(rng.normal(5)));
  const Array saved = rng.state();
  const Array next = rng.uniform(5);
  EXPECT_THAT(rng.uniform(5), Not(IsArray(next)));
  Generator other(12);
  other.load_state(saved);
  EXPECT_THAT(other.uniform(5), IsArray(next));
}

TEST(RandomTest, BitsDependOnNeitherThreadsNorSize) {
  const auto draw = [](int threads, int size) {
    const ScopedContext scope({.threads = threads});
    Generator rng(13);
    std::vector draws = {rng.uniform(size), rng.normal(size), rng.integers(0, 1000, size)};
    eval(draws);
    return draws;
  };
  const std::vector<Array> serial = draw(1, kDraws);
  const std::vector<Array> parallel = draw(4, kDraws);
  const std::vector<Array> eager = draw(1, 100);
  for (size_t i = 0; i < serial.size(); ++i) {
    EXPECT_THAT(parallel[i], IsArray(serial[i]));
    EXPECT_THAT(eager[i], IsArray(serial[i](slice(100))));
  }
}

TEST(RandomTest, ThreadsShareOutTheGlobalStream) {
  constexpr int kEach = 2000;
  std::vector<double> drawn(size_t{4} * kEach);
  random::seed(14);
  std::vector<std::jthread> threads;
  for (size_t start = 0; start < drawn.size(); start += kEach) {
    threads.emplace_back([&drawn, start] {
      std::generate_n(&drawn[start], kEach, [] { return rand({}, float64).item<double>(); });
    });
  }
  threads.clear();

  Generator rng(14);
  std::vector<double> expected(drawn.size());
  std::ranges::generate(expected,
                        [&] { return rng.uniform({}, {.dtype = float64}).item<double>(); });
  std::ranges::sort(drawn);
  std::ranges::sort(expected);
  EXPECT_EQ(drawn, expected);
}

TEST(RandomTest, BadArgumentsAreErrors) {
  Generator rng(15);
  EXPECT_THAT([] { randint(3, 3); },
              ThrowsMessage<ValueError>(HasSubstr("randint: low must be less than high")));
  EXPECT_THROW(randint(0, 257, 1, uint8), ValueError);
  EXPECT_THROW(randint(-129, 0, 1, int8), ValueError);
  EXPECT_THROW(randint(-1, 1, 1, uint64), ValueError);
  EXPECT_THROW(randint(0, 2, 1, float32), DTypeError);
  EXPECT_THROW(rand(1, int32), DTypeError);
  EXPECT_THROW(rand(-1), ValueError);
  EXPECT_THROW(rand({0, int64_t{1} << 62, int64_t{1} << 62}), ValueError);
  EXPECT_THROW(rng.uniform(1, {.low = 2}), ValueError);
  EXPECT_THROW(rng.uniform(1, {.high = inf}), ValueError);
  EXPECT_THROW(rng.normal(1, {.scale = -1}), ValueError);
  EXPECT_THROW(rng.normal(1, {.loc = {1, 2}}), ShapeError);
  EXPECT_THROW(rng.permutation(2.5), ValueError);
  EXPECT_THROW(rng.permutation(-1), ValueError);
  EXPECT_THROW(rng.choice(0), ValueError);
  EXPECT_THROW(rng.choice(2, 3, {.replace = false}), ValueError);
  EXPECT_THROW(rng.choice(2, 2, {.replace = false, .p = {1, 0}}), ValueError);
  EXPECT_THROW(rng.choice(2, {.p = {0.5, 0.6}}), ValueError);
  EXPECT_THROW(rng.choice(2, {.p = {1.5, -0.5}}), ValueError);
  EXPECT_THROW(rng.choice(3, {.p = {0.5, 0.5}}), ShapeError);
  EXPECT_THROW(rng.load_state(zeros(2)), DTypeError);
  EXPECT_THROW(rng.load_state(zeros(3, uint64)), ShapeError);
}

}  // namespace
}  // namespace weft
