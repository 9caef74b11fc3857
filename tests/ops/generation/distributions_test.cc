// The samplers under transforms. fit_test.py compares their distributions with SciPy's.

#include <cmath>
#include <cstdint>
#include <numbers>
#include <string>
#include <tuple>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/graph/graph.h"
#include "weft/ops/generation/random.h"
#include "weft/ops/math/math.h"
#include "weft/tests/support/matchers.h"

namespace weft {
namespace {

using random::Generator;
using testing::HasBitsOf;

// One call of a method, with a parameter `x` from 0 to 1.
struct Sampler {
  std::string name;
  Array (*draw)(Generator& rng, int64_t n, const Array& x);
};

#define SAMPLER(method, ...) \
  {#method, [](Generator& rng, int64_t n, const Array& x) { return rng.method(n, {__VA_ARGS__}); }}

std::vector<Sampler> samplers() {
  return {
      SAMPLER(lognormal, .mean = x, .sigma = x),
      SAMPLER(truncated_normal, .lower = x, .upper = inf),
      SAMPLER(multivariate_normal, .mean = {x, 1}, .cov = {{1, x}, {x, 1}}),
      SAMPLER(exponential, .scale = x),
      SAMPLER(rayleigh, .scale = x),
      SAMPLER(weibull, .a = 3 * x),
      SAMPLER(pareto, .a = 20 * x),
      SAMPLER(laplace, .loc = x, .scale = x),
      SAMPLER(logistic, .loc = x, .scale = x),
      SAMPLER(gumbel, .loc = x, .scale = x),
      SAMPLER(standard_cauchy, .dtype = x.dtype()),
      SAMPLER(triangular, .left = 0, .mode = x, .right = 1),
      SAMPLER(gamma, .shape = 3 * x),
      SAMPLER(chisquare, .df = x),
      SAMPLER(standard_t, .df = 20 * x),
      SAMPLER(beta, .a = x, .b = 2),
      SAMPLER(dirichlet, .alpha = {x, 2}),
      SAMPLER(bernoulli, .p = x),
      SAMPLER(geometric, .p = x),
      SAMPLER(poisson, .lam = 30 * x),
      SAMPLER(binomial, .n = 50, .p = x),
      SAMPLER(multinomial, .n = 50, .pvals = {x, 1 - x}),
      SAMPLER(categorical, .logits = {x, 0}),
      {"permuted", [](Generator& rng, int64_t n,
                      const Array& x) { return rng.permuted(arange(n) * x, {.axis = 0}); }},
      {"spawn",
       [](Generator& rng, int64_t n, const Array& x) { return rng.spawn(2)[1].random(n) * x; }},
  };
}

class SamplerTest : public ::testing::TestWithParam<Sampler> {};

TEST_P(SamplerTest, JitDrawsWhatPlainCallsDo) {
  Generator rng(1);
  Generator twin(1);
  const auto jitted = jit([&](const Array& x) { return GetParam().draw(rng, 40, x); });
  for (const double x : {0.25, 0.5}) {
    EXPECT_THAT(jitted(array(x)), HasBitsOf(GetParam().draw(twin, 40, array(x))));
  }
}

TEST_P(SamplerTest, EachSliceOfVmapDrawsItsOwn) {
  Generator rng(1);
  Generator twin(1);
  const Array drawn =
      vmap([&](const Array& x) { return GetParam().draw(rng, 40, x); })(array({0.5, 0.5}));
  const Array plain = GetParam().draw(twin, 40, array(0.5));
  EXPECT_LT(max(abs(drawn(0).astype(float64) - plain)).item<double>(), 1e-5);
  EXPECT_TRUE(max(drawn(0) != drawn(1)));
}

TEST_P(SamplerTest, ASizeOfZeroGivesNothing) {
  Generator rng(1);
  EXPECT_EQ(GetParam().draw(rng, 0, array(0.5)).to_vector<double>().size(), 0);
}

INSTANTIATE_TEST_SUITE_P(, SamplerTest, ::testing::ValuesIn(samplers()),
                         [](const auto& info) { return info.param.name; });

// Each of many elements has a parameter of its own, so the gradient is a sample of slopes. Their
// mean must be within five standard errors of the derivative of the distribution's mean.
template <class Draw>
void expect_mean_slope(double at, double expected, const Draw& draw) {
  constexpr int64_t kDraws = 50'000;
  Generator rng(2);
  const Array slopes =
      grad([&](const Array& x) { return sum(draw(rng, kDraws, x)); })(full(kDraws, at, float32));
  const double error = weft::std(slopes).item<double>() / std::sqrt(kDraws);
  EXPECT_NEAR(mean(slopes).item<double>(), expected, 5 * error) << "at " << at;
  EXPECT_LT(error, 0.02 * std::abs(expected));
}

TEST(SamplerGradientTest, GammaIsUnbiased) {
  const auto gamma = [](Generator& rng, int64_t n, const Array& shape) {
    return rng.gamma(n, {.shape = shape});
  };
  for (const double shape : {0.3, 1.0, 7.0, 1e4}) expect_mean_slope(shape, 1, gamma);
  // The mean of the logarithm is digamma(shape).
  expect_mean_slope(1, pi * pi / 6, [&](auto&... arguments) { return log(gamma(arguments...)); });
}

// For a shape of 1, x is -log(1 - u), and the slope is log(x) + Euler's constant + e^x E1(x).
TEST(SamplerGradientTest, GammaMovesAsItsQuantileDoes) {
  Generator rng(3);
  const auto [x, slope] = jvp([&](const Array& shape) { return rng.gamma(200, {.shape = shape}); },
                              std::tuple(array(1, float64)), std::tuple(array(1, float64)));
  for (int i = 0; i < 200; ++i) {
    const auto at = x.item<double>(i);
    const double expected = std::log(at) + std::numbers::egamma - std::exp(at) * std::expint(-at);
    EXPECT_NEAR(slope.item<double>(i), expected, 1e-6 * expected) << "at " << at;
  }
}

TEST(SamplerGradientTest, BetaIsUnbiased) {
  expect_mean_slope(0.5, 2 / (2.5 * 2.5), [](Generator& rng, int64_t n, const Array& a) {
    return rng.beta(n, {.a = a, .b = 2});
  });
}

// The mean above `lower` is h = density(lower) / ndtr(-lower), whose slope is h (h - lower).
TEST(SamplerGradientTest, TruncatedNormalIsUnbiased) {
  for (const double lower : {-1.0, 0.0, 6.0}) {
    const double h =
        std::exp(-lower * lower / 2) * std::sqrt(2 / pi) / std::erfc(lower / std::numbers::sqrt2);
    expect_mean_slope(lower, h * (h - lower), [](Generator& rng, int64_t n, const Array& x) {
      return rng.truncated_normal(n, {.lower = x, .upper = inf});
    });
  }
}

TEST(CountsTest, NumbersAndArraysAsParametersDrawAlike) {
  for (const double mean : {2.5, 40.0}) {
    EXPECT_THAT(Generator(4).poisson(50, {.lam = mean}),
                HasBitsOf(Generator(4).poisson(50, {.lam = array(mean)})));
    EXPECT_THAT(Generator(4).binomial(50, {.n = 128, .p = mean / 128}),
                HasBitsOf(Generator(4).binomial(50, {.n = 128, .p = array(mean / 128)})));
  }
}

TEST(GammaTest, AShapeOfZeroGivesZeros) {
  EXPECT_EQ(max(Generator(5).gamma(50, {.shape = 0})).item<double>(), 0);
  EXPECT_EQ(max(Generator(5).dirichlet(50, {.alpha = {0, 1}})(slice(), 0)).item<double>(), 0);
}

TEST(SpawnTest, ChildrenAreUncorrelatedAndRepeatFromTheSeed) {
  constexpr int64_t kDraws = 20'000;
  Generator parent(6);
  std::vector<Generator> family = parent.spawn(2);
  family.push_back(parent.spawn(1)[0]);
  family.push_back(parent);
  std::vector<Array> draws;
  draws.reserve(family.size());
  for (Generator& rng : family) draws.push_back(rng.standard_normal(kDraws));
  EXPECT_LT(
      max(abs(corrcoef(array(draws)) - (arange(4)(slice(), newaxis) == arange(4)))).item<double>(),
      5 / std::sqrt(kDraws));
  EXPECT_THAT(Generator(6).spawn(2)[1].standard_normal(kDraws), HasBitsOf(draws[1]));
  EXPECT_THAT(parent.spawn(0), ::testing::IsEmpty());
  EXPECT_THROW(parent.spawn(-1), Error);
}

}  // namespace
}  // namespace weft
