// `jit` inside other transforms, and effects inside all of them.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <utility>

#include "weft/graph/autodiff.h"
#include "weft/graph/debug_print.h"
#include "weft/graph/inspect.h"
#include "weft/graph/jit.h"
#include "weft/graph/vmap.h"
#include "weft/ops/generation/random.h"
#include "weft/ops/linalg/linalg.h"
#include "weft/ops/manipulation/manipulation.h"
#include "weft/ops/math/math.h"
#include "weft/tests/support/matchers.h"

namespace np = weft;

namespace weft::testing {
namespace {

TEST(CallTest, AFunctionIsTracedAndPlannedOnceUnderGradAndVmap) {
  int traces = 0;
  const auto cube = np::jit([&](const Array& x) {
    ++traces;
    return np::sum(x * x * x);
  });
  const Array x = np::array({{1.0, 2.0}, {3.0, 4.0}});
  const auto use_all = [&] {
    EXPECT_THAT(np::grad(cube)(x), IsArray({{3.0, 12.0}, {27.0, 48.0}}));
    EXPECT_THAT(np::vmap(cube)(x), IsArray({9.0, 91.0}));
    EXPECT_THAT(np::vmap(np::grad(cube))(x), IsArray({{3.0, 12.0}, {27.0, 48.0}}));
  };
  use_all();
  EXPECT_EQ(traces, 2);  // One for each shape.
  np::reset_stats();
  use_all();
  EXPECT_EQ(traces, 2);
  EXPECT_EQ(np::stats().compilations, 0);
}

TEST(CallTest, ALongChainStaysAFewKernelsUnderGrad) {
  const auto chain = np::jit([](Array x) {
    for (int i = 0; i < 30; ++i) x = x * 0.5 + 1;
    return x;
  });
  const auto slope = np::grad(chain);
  const Array x = np::array(3.0);
  EXPECT_THAT(slope(x), IsArray(std::ldexp(1.0, -30)));
  np::reset_stats();
  slope(x);
  EXPECT_LE(np::stats().kernels, 2);
}

TEST(CallTest, StructuralZerosCrossTheCallBothWays) {
  const auto root = np::jit([](const Array& x) { return np::sqrt(x); });
  const auto mask = np::jit([](const Array& x) { return (x > 0).astype(float32); });
  const auto positive_part =
      np::jit([](const Array& x, const Array& y) { return np::where(x > 0, y, 0); });
  const Array x = np::array({0.0, 4.0});
  const Array expected = np::array({0.0, 0.25});
  EXPECT_THAT(np::grad([&](const Array& y) { return np::sum(np::where(y > 0, root(y), 0)); })(x),
              IsArray(expected));
  EXPECT_THAT(np::grad([&](const Array& y) { return np::sum(mask(y) * np::sqrt(y)); })(x),
              IsArray(expected));
  EXPECT_THAT(np::grad([&](const Array& y) { return np::sum(positive_part(y, np::sqrt(y))); })(x),
              IsArray(expected));
}

TEST(CallTest, WhatCannotBeOneCallStillWorks) {
  const Array two = np::array(2.0);
  const auto branching = np::jit([](const Array& x) { return x > 0 ? x * x : -x; });
  EXPECT_THAT(np::grad(branching)(two), IsArray(4.0));
  EXPECT_THAT(np::grad(branching)(-two), IsArray(-1.0));

  const auto product = np::jit([](const Array& a, const Array& b) { return a * b; });
  EXPECT_THAT(np::grad([&](const Array& x) { return product(x, x); })(two), IsArray(4.0));

  Array captured;
  const auto times_captured = np::jit([&](const Array& x) { return x * captured; });
  const auto square = [&](const Array& x) {
    captured = x;
    return times_captured(x);
  };
  for (const double x : {2.0, 3.0}) EXPECT_THAT(np::grad(square)(x), IsArray(2 * x));
}

TEST(CallTest, ANumberKeepsItsDigitsThroughTheCall) {
  const Array origin = np::array(20240100, float64);
  int traces = 0;
  const auto square = np::jit([&](const Array& x) {
    ++traces;
    return np::square(x - origin);
  });
  EXPECT_THAT(np::grad(square)(20240101.0), IsArray(2.0));
  EXPECT_THAT(np::grad(square)(20240103.0), IsArray(6.0));
  EXPECT_EQ(traces, 1);
}

TEST(CallTest, AChangedCaptureIsSeenUnderGrad) {
  Array factor = np::array(2.0);
  const auto scaled = np::jit([&](const Array& x) { return x * factor; });
  EXPECT_THAT(np::grad(scaled)(1.0), IsArray(2.0));
  factor += 1;
  EXPECT_THAT(np::grad(scaled)(1.0), IsArray(3.0));
}

TEST(CallTest, EachSliceDrawsItsOwnNumbersAfterAPlainCall) {
  np::random::Generator generator(0);
  const auto noisy = np::jit([&](const Array& x) { return x + generator.uniform({}); });
  noisy(np::array(0.0));
  np::grad(noisy)(0.0);
  const Array draws = np::vmap(noisy)(np::zeros(2));
  EXPECT_NE(draws.item<float>(0), draws.item<float>(1));
}

// The largest eigenvalue of a diagonal matrix changes with its own entry alone.
TEST(SeveralResultsTest, OneMayBeDroppedBeforeTheGradientIsTaken) {
  const Array a = np::array({{1.0, 0.0}, {0.0, 3.0}});
  const Array expected = np::array({{0.0, 0.0}, {0.0, 1.0}});
  const auto largest = [](const Array& m) { return np::linalg::eigh(m).eigenvalues(1); };
  const Array variable = np::variable(a);
  EXPECT_THAT(np::gradients(largest(variable), {variable})[0], IsCloseTo(expected));
  EXPECT_THAT(np::grad(np::jit(largest))(a), IsCloseTo(expected));
}

// The values at the ends of the lines that `work` prints, run together.
template <class Work>
std::string printed_by(const Work& work) {
  ::testing::internal::CaptureStdout();
  work();
  const std::string text = ::testing::internal::GetCapturedStdout();
  std::string brief;
  for (size_t start = 0, end = 0; (end = text.find('\n', start)) != std::string::npos;
       start = end + 1) {
    brief += text.substr(start, text.find(':', start) - start) + text[end - 1];
  }
  return brief;
}

TEST(DebugPrintTest, WritesTheLabelAndTheSummary) {
  ::testing::internal::CaptureStdout();
  np::debug_print("x", np::array({1.0, 2.0, 3.0}));
  EXPECT_EQ(::testing::internal::GetCapturedStdout(),
            "x: Array[3] x∈[1.000, 3.000] μ=2.000 σ=1.000 CPU [1.000, 2.000, 3.000]\n");
}

TEST(DebugPrintTest, RunsEachTimeAndInOrderUnderEveryNesting) {
  const auto f = [](const Array& x) {
    np::debug_print("a", x.astype(int32));
    np::debug_print("b", 7);
    return x * x;
  };
  const auto planned = np::jit(f);
  const Array x = np::array(3.0);
  const Array both = np::array({3.0, 4.0});
  const auto total = [&](const Array& all) { return np::sum(np::vmap(planned)(all)); };
  for (int call = 0; call < 2; ++call) {
    EXPECT_EQ(printed_by([&] { planned(x); }), "a3b7");
    EXPECT_EQ(printed_by([&] { np::grad(planned)(x); }), "a3b7");
    EXPECT_EQ(printed_by([&] { np::jit(np::grad(planned))(x); }), "a3b7");
    EXPECT_EQ(printed_by([&] { np::grad(np::grad(planned))(x); }), "a3b7");
    EXPECT_EQ(printed_by([&] { np::vmap(f)(both); }), "a3a4b7b7");
    EXPECT_EQ(printed_by([&] { np::jit(np::vmap(f))(both); }), "a3a4b7b7");
    EXPECT_EQ(printed_by([&] { np::vmap(np::grad(planned))(both); }), "a3a4b7b7");
    EXPECT_EQ(printed_by([&] { np::grad(total)(both); }), "a3a4b7b7");
    EXPECT_EQ(printed_by([&] { np::vmap(planned)(np::zeros(0)); }), "");
  }
}

}  // namespace
}  // namespace weft::testing
