// The samples of docs/loops.md, and what the page says about each.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <functional>
#include <tuple>
#include <utility>

#include "weft/tests/support/matchers.h"
#include "weft/weft.h"

namespace np = weft;

namespace {

using np::testing::HasBitsOf;
using np::testing::IsArray;
using np::testing::IsCloseTo;

// The most bytes of arrays that `function` adds at any time.
template <class Function>
int64_t peak_of(const Function& function) {
  np::reset_stats();
  const int64_t before = np::stats().live_bytes;
  np::eval(function());
  return np::stats().peak_bytes - before;
}

TEST(LoopsPage, Scans) {
#include "tests/docs/loops_1.inc"
  EXPECT_THAT(last, IsArray(3.0));
  EXPECT_THAT(levels, IsArray({4.0, 4.0, 3.0}));
  EXPECT_THAT(np::scan(smooth, 0.0, np::array({2.0, 4.0, 8.0}), {.reverse = true}).second,
              IsArray({3.0, 4.0, 4.0}));
}

TEST(LoopsPage, WritesByTheIndex) {
#include "tests/docs/loops_2.inc"
  EXPECT_THAT(fibonacci, IsArray({1.0, 1.0, 2.0, 3.0, 5.0, 8.0, 13.0, 21.0}));
}

TEST(LoopsPage, FindsRoots) {
#include "tests/docs/loops_3.inc"
  EXPECT_THAT(roots / np::array({1.0, 3.0, 1000.0}), IsCloseTo(np::ones(3)));
  EXPECT_NEAR(slope.item<double>(), 1.0 / 6, 1e-6);
  EXPECT_THROW(np::grad(root)(np::array(9.0)), np::TraceError);
#include "tests/docs/loops_8.inc"
  EXPECT_NEAR(by_grad.item<double>(), 1.0 / 6, 1e-6);
  EXPECT_NEAR(np::grad(np::grad(smooth_root))(np::array(9.0)).item<double>(), -1.0 / 108, 1e-6);

  // With more arguments than results, `jacobian` would otherwise use reverse mode.
  const auto of_sum = [&](const np::Array& x) { return root(np::sum(x)); };
  EXPECT_THAT(np::jacobian(of_sum)(np::ones(9)), IsCloseTo(np::full(9, 1.0 / 6), 1e-5));
  // Each step only halves so large a number, and `max_steps` ends the loop.
  EXPECT_THAT(root(np::array(0x1p126)), IsCloseTo(0x1p76));
}

TEST(LoopsPage, Branches) {
#include "tests/docs/loops_4.inc"
  EXPECT_THAT(slopes, IsArray({0.5, 0.0, 0.0}));
}

TEST(LoopsPage, OnlyAMappedPredicateRunsBothBranchesOnTheCpu) {
  const auto choose = [](const np::Array& wanted) {
    return np::cond(
        wanted, [&] { return np::sum(np::sort(np::arange(1e5) * wanted)); },
        [] { return np::array(0.0); });
  };
  EXPECT_LT(peak_of([&] { return choose(np::array(false)); }), 400'000);
  EXPECT_GE(peak_of([&] { return np::vmap(choose)(np::array({false, false})); }), 400'000);
}

TEST(LoopsPage, ABodyIsTracedAtEachCallAndPlannedOnce) {
  int traces = 0;
  const auto loop = [&](const np::Array& start) {
    const auto body = [&](const np::Array&, const np::Array& x) {
      ++traces;
      return np::cos(x) * x;
    };
    return np::fori_loop(0, 100, body, start);
  };
  np::eval(loop(np::ones(3)));
  const np::Stats before = np::stats();
  np::eval(loop(np::zeros(3)));
  EXPECT_EQ(traces, 2);
  EXPECT_EQ(np::stats().compilations, before.compilations);
  EXPECT_EQ(np::stats().plan_bytes, before.plan_bytes);

  const auto planned = np::jit(loop);
  np::eval(planned(np::ones(3)), planned(np::zeros(3)));
  EXPECT_EQ(traces, 3);
}

TEST(LoopsPage, DrawsWhatAPlainLoopWould) {
#include "tests/docs/loops_5.inc"
  np::random::Generator same(7);
  np::Array expected = np::zeros(2);
  for (int i = 0; i < 100; ++i) expected = expected + same.normal(2);
  EXPECT_THAT(place, HasBitsOf(expected));

  const auto walks = [&] {
    rng = np::random::Generator(7);
    const auto walk = [&](const np::Array& x) { return np::fori_loop(0, 100, wander, x); };
    return np::vmap(walk)(np::zeros({2, 2}));
  };
  const np::Array mapped = walks();
  EXPECT_TRUE(np::all(mapped(0) != mapped(1)));
  EXPECT_THAT(walks(), HasBitsOf(mapped));
}

TEST(LoopsPage, GradKeepsTheCarryAndTheProductsOfEachStep) {
  constexpr int kSteps = 200;
  const np::Array start = np::ones({100, 100});
  const np::Array weights = np::eye(100);
  np::eval(start, weights);
  const auto states_a_step = [&](const auto& step) {
    const auto body = [&](const np::Array&, const np::Array& x) { return step(x); };
    const auto loss = [&](const np::Array& x) {
      return np::sum(np::fori_loop(0, kSteps, body, x));
    };
    return peak_of([&] { return np::grad(loss)(start); }) / (4.0 * start.size() * kSteps);
  };
  const auto elementwise = [](const np::Array& x) { return np::sin(np::exp(np::cos(x))) * x; };
  EXPECT_LT(states_a_step(elementwise), 1.1);
  EXPECT_NEAR(
      states_a_step([&](const np::Array& x) { return x * np::cos(np::matmul(x, weights)); }), 2,
      0.1);
}

TEST(LoopsPage, Checkpoints) {
  const np::Array state = np::ones(10'000);
  np::eval(state);
  np::reset_stats();
  const int64_t before = np::stats().live_bytes;
#include "tests/docs/loops_6.inc"
  double x = 1;
  double slope = 1;
  for (int i = 0; i < 2000; ++i) {
    slope *= 1 + 0.001 * std::cos(x);
    x += 0.001 * std::sin(x);
  }
  EXPECT_NEAR(gradient.item<double>(0), slope, 1e-4);
  EXPECT_LT(np::stats().peak_bytes - before, 110 * 4 * state.size());
}

TEST(LoopsPage, CheckpointCallsAHostFunctionAgain) {
  int calls = 0;
  const auto three = np::host_function([&] { return ++calls, 3.0F; }, {.shape = {}});
  const auto triple = np::checkpoint([&](const np::Array& x) { return three() * x; });
  EXPECT_THAT(np::grad(triple)(np::array(1.0)), IsArray(3.0));
  EXPECT_EQ(calls, 2);
}

TEST(LoopsPage, CallsTheHost) {
#include "tests/docs/loops_7.inc"
  EXPECT_THAT(factorials, IsCloseTo({6.0, 24.0}));
}

TEST(LoopsPage, Nests) {
#include "tests/docs/loops_9.inc"
  EXPECT_THAT(rates, IsCloseTo({0.5, 0.9}, 1e-4));
}

}  // namespace
