// The scheduler, through what `explain` prints and `stats()` counts.

#include "weft/graph/explain.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <span>
#include <sstream>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "weft/graph/inspect.h"
#include "weft/graph/profile.h"
#include "weft/ops/generation/pad.h"
#include "weft/ops/generation/random.h"
#include "weft/ops/manipulation/manipulation.h"
#include "weft/ops/math/math.h"
#include "weft/tests/support/matchers.h"

namespace np = weft;

namespace weft::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::ThrowsMessage;

Array normal(const Shape& shape) {
  static auto* const generator = new np::random::Generator(0);
  return detail::contiguous(generator->normal(shape));
}

auto HasKernels(int count) {
  return HasSubstr("\n" + std::to_string(count) + (count == 1 ? " kernel;" : " kernels;"));
}

// What `work` adds to the statistics. Its peak is over the memory that was live before.
template <class Work>
Stats cost_of(const Work& work) {
  const Stats before = np::stats();
  np::reset_stats();
  work();
  Stats cost = np::stats();
  cost.live_bytes -= before.live_bytes;
  cost.peak_bytes -= before.live_bytes;
  cost.plan_bytes -= before.plan_bytes;
  return cost;
}

Array softmax(const Array& x) {
  const Array weights = np::exp(x - np::max(x, -1, {.keepdims = true}));
  return weights / np::sum(weights, -1, {.keepdims = true});
}

Array layer_norm(const Array& x, const Array& gain, const Array& bias) {
  const Array mean = np::mean(x, -1, {.keepdims = true});
  const Array variance = np::mean((x - mean) * (x - mean), -1, {.keepdims = true});
  return (x - mean) / np::sqrt(variance + 1e-5) * gain + bias;
}

Array laplacian_by_roll(const Array& u) {
  return np::roll(u, 1, 0) + np::roll(u, -1, 0) + np::roll(u, 1, 1) + np::roll(u, -1, 1) - 4 * u;
}

void step_wave(Array& u, Array& v) {
  v += 0.1 * laplacian_by_roll(u);
  u += 0.1 * v;
}

void step_adam(Array& weights, Array& mean, Array& square, const Array& gradient) {
  mean = 0.9 * mean + 0.1 * gradient;
  square = 0.999 * square + 0.001 * gradient * gradient;
  weights -= 1e-3 * mean / (np::sqrt(square) + 1e-8);
}

TEST(ExplainTest, ShowsPassesOpsShapesBytesAndCalls) {
  EXPECT_EQ(np::explain(softmax, np::zeros({512, 1000})),
            "kernel 1 on CPU: reads 2.0 MB, writes 2.0 MB, 17 rows at a time\n"
            "  from max, subtract, exp, sum, divide\n"
            "  max over (512, 1000) -> float32 (512, 1) local\n"
            "  map over (512, 1000): subtract, exp -> float32 (512, 1000) local\n"
            "  sum over (512, 1000) -> float32 (512, 1) local\n"
            "  map over (512, 1000): divide -> float32 (512, 1000)\n"
            "1 kernel; peak memory 2.0 MB besides the inputs, of which 2.0 MB is results\n");
}

TEST(ExplainTest, RunsNothingAndDrawsNothing) {
  np::random::Generator generator(1);
  const Array state = generator.state();
  const Array x = normal({100, 100});
  const auto noisy = [&](const Array& y) { return np::sort(y + generator.uniform(y.shape())); };
  EXPECT_THAT(np::explain(noisy, x), HasSubstr("sort over (100, 100)"));
  EXPECT_THAT(generator.state(), IsArray(state));
}

TEST(ExplainTest, RefusesAFunctionThatHasNoPlan) {
  const Array w = np::variable(2.0);
  EXPECT_THAT([&] { np::explain([&](const Array& x) { return x * w; }, np::ones(3)); },
              ThrowsMessage<TraceError>(HasSubstr("explain: the function captures a variable")));
}

TEST(RowsTest, ASoftmaxOrALayerNormInPlainCodeIsOneKernel) {
  for (const Shape& shape : {Shape{600, 1000}, Shape{30, 40, 128}, Shape{50'000, 7}}) {
    const Array x = normal(shape);
    const Array gain = normal({shape.back()});
    EXPECT_EQ(cost_of([&] { np::eval(softmax(x)); }).kernels, 1) << shape;
    EXPECT_EQ(cost_of([&] { np::eval(layer_norm(x, gain, gain)); }).kernels, 1) << shape;
  }
}

TEST(RowsTest, NamedIntermediatesThatAreStillHeldAreNotStored) {
  const Array x = normal({2000, 1000});
  const np::ScopedContext scope({.threads = 1});
  const Array weights = np::exp(x - np::max(x, -1, {.keepdims = true}));
  const Array total = np::sum(weights, -1, {.keepdims = true});
  const Stats cost = cost_of([&] { np::eval(weights / total); });
  EXPECT_EQ(cost.kernels, 1);
  EXPECT_LT(cost.peak_bytes, 1.1 * x.size() * 4);
  EXPECT_EQ(cost_of([&] { np::eval(total); }).kernels, 0);
}

TEST(RowsTest, SmallWorkOnTheWeightsDoesNotSplitTheKernel) {
  const auto f = [](const Array& x, const Array& gain) {
    return layer_norm(x, gain, gain) * (1 + gain);
  };
  EXPECT_THAT(np::explain(f, np::zeros({300, 200}), np::zeros(200)), HasKernels(2));
}

TEST(OutputsTest, AWaveStepIsOneKernelWhicheverIsReadFirst) {
  for (const bool reads_u_first : {true, false}) {
    Array u = normal({200, 300});
    Array v = normal({200, 300});
    const Stats cost = cost_of([&] {
      step_wave(u, v);
      np::eval(reads_u_first ? u : v);
      np::eval(reads_u_first ? v : u);
    });
    EXPECT_EQ(cost.kernels, 1);
    EXPECT_LT(cost.allocated_bytes, 2 * u.size() * 4 + 100);  // The numbers take a few.
  }
}

TEST(OutputsTest, EachOfManyWaveStepsIsOneKernel) {
  const auto steps = [](Array u, Array v) {
    for (int i = 0; i < 10; ++i) step_wave(u, v);
    return std::pair(u, v);
  };
  const Array zeros = np::zeros({200, 300});
  EXPECT_THAT(np::explain(steps, zeros, zeros), AllOf(HasKernels(10), HasSubstr("in 9 boxes")));
}

TEST(OutputsTest, AnAdamUpdateIsOneKernelWhicheverIsReadFirst) {
  const Array gradient = normal({100'000});
  for (int first = 0; first < 3; ++first) {
    std::vector<Array> state = {normal({100'000}), normal({100'000}),
                                detail::contiguous(np::ones(100'000))};
    const auto update = [&] {
      step_adam(state[0], state[1], state[2], gradient);
      for (int i = 0; i < 3; ++i) np::eval(state[(first + i) % 3]);
    };
    EXPECT_EQ(cost_of(update).kernels, 1) << first;
  }
}

TEST(OutputsTest, AValueThatResultsShareIsNotStored) {
  const auto f = [](const Array& x) {
    const Array shared = np::exp(x);
    return std::pair(shared + 1, shared * x);
  };
  EXPECT_THAT(
      np::explain(f, np::zeros(1000)),
      HasSubstr(
          "map over (1000,): exp, add, multiply -> float32 (1000,), float32 (1000,)\n1 kernel"));
}

TEST(OutputsTest, SiblingReductionsShareAPass) {
  const auto f = [](const Array& x, int axis) {
    const Array e = np::exp(x);
    return std::tuple(np::sum(e, axis), np::max(e, axis), np::min(x, axis));
  };
  for (const int axis : {0, 1}) {
    EXPECT_THAT(np::explain(f, np::zeros({300, 400}), axis),
                AllOf(HasKernels(1), HasSubstr("sum, max, min over (300, 400): exp ->")));
  }
  const Array x = normal({100'000});
  const auto read_in_turn = [&] {
    const Array lowest = np::min(x);
    const Array highest = np::max(x);
    EXPECT_LT(lowest.item<float>(), highest.item<float>());
  };
  EXPECT_EQ(cost_of(read_in_turn).kernels, 1);
}

TEST(EpilogueTest, ALayerIsOneKernelWithNoTemporary) {
  const Array x = normal({300, 64});
  const Array w = normal({64, 500});
  const Array b = normal({500});
  const Stats cost = cost_of([&] { np::eval(np::maximum(np::matmul(x, w) + b, 0)); });
  EXPECT_EQ(cost.kernels, 1);
  EXPECT_LT(cost.allocated_bytes, 300 * 500 * 4 + 100);
  const auto layer = [&](const Array& y) { return np::maximum(np::matmul(y, w) + b, 0); };
  EXPECT_THAT(np::explain(layer, x.reshape({3, 100, 64})),
              AllOf(HasKernels(1), HasSubstr("add, maximum -> float32 (3, 100, 500) in place")));
}

TEST(EpilogueTest, AProductThatIsStillWantedIsNotComputedAgain) {
  const Array x = normal({300, 300});
  const Array before_relu = np::matmul(x, x) + 1;
  np::eval(np::maximum(before_relu, 0));
  const np::Profile profile;
  np::eval(before_relu);
  EXPECT_THAT((std::ostringstream() << profile).str(),
              AllOf(HasSubstr("from add"), Not(HasSubstr("matmul"))));
}

TEST(EpilogueTest, AMapThatReadsOtherElementsWaitsForTheWholeProduct) {
  const auto f = [](const Array& x) { return np::matmul(x, x).T() + x; };
  EXPECT_THAT(np::explain(f, np::zeros({300, 300})), HasKernels(2));
}

TEST(IndexArithmeticTest, RollPadAndConcatenateNeedNoCopy) {
  const Array x = np::zeros({100, 200});
  const auto blur = [](const Array& y) {
    const Array padded = np::pad(y, 1);
    const auto shifted = [&](int i, int j) { return padded(slice(i, i + 100), slice(j, j + 200)); };
    return shifted(0, 1) + shifted(2, 1) + shifted(1, 0) + shifted(1, 2) + shifted(0, 0);
  };
  const auto diagonal = [](const Array& y) { return np::roll(y, {1, 2}, {0, 1}) - y; };
  const auto joined = [](const Array& y) { return np::exp(np::concatenate({y, y(slice(7)) * 2})); };
  EXPECT_THAT(np::explain(blur, x), HasKernels(1));
  EXPECT_THAT(np::explain(diagonal, x), HasKernels(1));
  EXPECT_THAT(np::explain(joined, x), AllOf(HasKernels(1), HasSubstr("in 2 boxes")));
}

TEST(IndexArithmeticTest, ASliceThatMeetsOnePartReadsOnlyThat) {
  const auto f = [](const Array& a, const Array& b) {
    return np::concatenate({a, b})(slice(1000, none)) * 2;
  };
  EXPECT_THAT(np::explain(f, np::zeros(1000), np::zeros(500)),
              AllOf(HasSubstr("reads 2.0 kB"), Not(HasSubstr("boxes"))));
}

TEST(IndexArithmeticTest, TooManyBoxesAreStoredInstead) {
  const auto f = [](const Array& x) {
    Array total = x;
    for (int shift = 1; shift < 13; ++shift)
      total = total + np::roll(x, shift, 0) + np::roll(x, shift, 1);
    return total;
  };
  const Array x = np::arange(64 * 64).reshape({64, 64});
  EXPECT_THAT(np::explain(f, x), Not(HasSubstr("169 boxes")));
  // Each of the 25 terms is a rearrangement of `x`.
  EXPECT_EQ(np::sum(np::jit(f)(x)).item<int>(), 25 * (4095 * 4096 / 2));
}

TEST(MemoryTest, AThousandStencilStepsFromZerosHoldLittle) {
  const auto steps = [](Array u) {
    const Slice inner = slice(1, -1);
    for (int i = 0; i < 1000; ++i) {
      Array next = np::zeros(u.shape());
      next.at(inner, inner) = 0.25 * (u(slice(2, none), inner) + u(slice(-2), inner) +
                                      u(inner, slice(2, none)) + u(inner, slice(-2)));
      u = next;
    }
    return u;
  };
  const Array u = normal({512, 512});
  const auto planned = np::jit(steps);
  const Stats cost = cost_of([&] { planned(u); });
  EXPECT_GT(cost.plan_bytes, 0);
  EXPECT_LT(cost.peak_bytes + cost.plan_bytes, 5'000'000);
}

TEST(MemoryTest, APlansBytesGoWithIt) {
  const Array x = normal({10});
  const auto plan_and_drop = [&] { np::jit([](const Array& y) { return np::sort(y * y); })(x); };
  EXPECT_EQ(cost_of(plan_and_drop).plan_bytes, 0);
}

TEST(MemoryTest, ThePlansOfPendingWorkAreBoundedAndUsedAgain) {
  const Array x = normal({30'000});
  for (int length = 10'000; length < 16'000; ++length) np::eval(x(slice(length)) * 2);
  EXPECT_LE(np::stats().plan_bytes, 8 << 20);
  np::eval(x * 3 + x);
  EXPECT_EQ(cost_of([&] { np::eval(x * 4 + x); }).plan_bytes, 0);
}

TEST(MemoryTest, SmallResultsThatAreKeptDoNotKeepTheirSources) {
  using Summary = Array (*)(const Array&);
  const std::vector<Summary> summaries = {
      [](const Array& x) { return np::sort(x)(0); },
      [](const Array& x) { return np::mean(x); },
      [](const Array& x) { return np::max(np::sum(x.reshape({-1, 4}), 1)); },
      [](const Array& x) { return (x * 2)(slice(10)); },
      [](const Array& x) { return (x - np::max(x))(3); },
      [](const Array& x) { return np::jit([](const Array& y) { return np::cumsum(y)(-1); })(x); },
  };
  const std::vector<float> values(250'000, 1);
  for (const Summary summary : summaries) {
    std::vector<Array> kept;
    const Stats cost = cost_of([&] {
      for (int i = 0; i < 100; ++i) kept.push_back(summary(np::array(values)));
    });
    EXPECT_LT(cost.peak_bytes, 4'000'000);
  }
}

TEST(MemoryTest, AProductThatIsKeptDoesNotKeepItsOperand) {
  const std::vector<float> batch(10'000 * 32, 1);
  const Array weights = normal({32, 1});
  std::vector<Array> scores;
  const Stats cost = cost_of([&] {
    for (int i = 0; i < 20; ++i)
      scores.push_back(np::matmul(np::array(batch).reshape({-1, 32}), weights) + 1);
  });
  EXPECT_LT(cost.peak_bytes, 3 * batch.size() * 4);
}

TEST(MemoryTest, AnUnreadSumDoesNotMakeAWriteCopy) {
  Array x = detail::contiguous(np::ones(100'000));
  std::vector<Array> history;
  const Stats cost = cost_of([&] {
    for (int i = 0; i < 10; ++i) {
      history.push_back(np::sum(x));
      x.at(i) = 0;
    }
  });
  EXPECT_LT(cost.allocated_bytes, x.size() * 4);
  for (int i = 0; i < 10; ++i) EXPECT_EQ(history[i].item<int>(), 100'000 - i);
}

TEST(PendingTest, WorkOnAnArrayThatIsBeingEditedSeesItAsItIsThen) {
  Array x = np::ones(100'000);
  Array total;
  Array doubled;
  x.edit<float>([&](std::span<float> elements) {
    total = np::sum(x);
    doubled = x * 2;
    std::ranges::fill(elements, 0);
  });
  EXPECT_EQ(total.item<int>(), 100'000);
  EXPECT_EQ(doubled.item<int>(0), 2);
}

TEST(PendingTest, AHeldConcatenationThatNothingReadsIsWrittenWholeOrNotAtAll) {
  const Array x = normal({10'000});
  const Array y = normal({10'000});
  const Array pairs = np::stack({x, y}, -1);
  np::eval(pairs(slice(0)) * 2);
  EXPECT_THAT(pairs(slice(), 0), HasBitsOf(x));
  EXPECT_THAT(pairs(slice(), 1), HasBitsOf(y));
}

TEST(MemoryTest, TemporariesShareAnArenaAndTheResult) {
  const auto f = [](Array x) {
    for (int i = 0; i < 9; ++i) x = np::sort(x).T();
    return x;
  };
  EXPECT_THAT(np::explain(f, np::zeros({500, 500})),
              HasSubstr("peak memory 2.0 MB besides the inputs, of which 1.0 MB"));
}

}  // namespace
}  // namespace weft::testing
