// Results take the memory of inputs that nothing else can reach, and of no others.

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <random>
#include <thread>
#include <utility>
#include <vector>

#include "weft/tests/support/matchers.h"
#include "weft/weft.h"

namespace weft::testing {
namespace {

constexpr int64_t kSize = 50'003;
constexpr int64_t kBytes = kSize * 4;

using Values = std::vector<float>;

Values tabulate(const std::function<float(int64_t)>& value) {
  Values values(kSize);
  for (int64_t i = 0; i < kSize; ++i) values[i] = value(i);
  return values;
}

float ramp(int64_t i) { return static_cast<float>(i % 101); }
Array make_ramp() { return array(tabulate(ramp)); }

void expect_values(const Array& x, const std::function<float(int64_t)>& value) {
  EXPECT_TRUE(x.to_vector<float>() == tabulate(value));
}

TEST(DonationTest, AnUpdateOfTwoVariablesAllocatesNothing) {
  Array x = make_ramp();
  Array v = make_ramp();
  reset_stats();
  v = 2 * v + x;
  x = x - v;
  eval(x, v);
  EXPECT_LT(stats().allocated_bytes, kBytes);
  expect_values(v, [](int64_t i) { return 3 * ramp(i); });
  expect_values(x, [](int64_t i) { return -2 * ramp(i); });
}

TEST(DonationTest, ACopyASliceAndAPendingValueKeepTheOldElements) {
  const std::vector<std::function<Array(const Array&)>> keepers = {
      [](const Array& x) { return x; }, [](const Array& x) { return x(slice()); },
      [](const Array& x) { return x * 1; }, [](const Array& x) { return (x * 1).reshape(-1); }};
  for (const auto& keep : keepers) {
    Array x = make_ramp();
    const Array kept = keep(x);
    x = x + kept;
    eval(x);
    expect_values(kept, ramp);
    expect_values(x, [](int64_t i) { return 2 * ramp(i); });
  }
}

TEST(DonationTest, AShiftedReadSeesTheOldElements) {
  Array x = make_ramp();
  x = x * 2;
  x = x + roll(x, 1);
  expect_values(x, [](int64_t i) { return 2 * (ramp(i) + ramp((i + kSize - 1) % kSize)); });
}

TEST(DonationTest, AnErrorLeavesPendingWorkWhole) {
  Array exponents = ones(kSize, int32);
  exponents.at(kSize - 1) = -1;
  Array x = array(tabulate(ramp)).astype(int32);
  eval(x);
  x = x + 1;
  const Array bad = power(x, exponents);
  EXPECT_THROW(eval(x, bad), Error);
  expect_values(x, [](int64_t i) { return ramp(i) + 1; });
}

TEST(DonationTest, ThreadsMayReadAResultThatIsBeingWrittenInPlace) {
  for (int round = 0; round < 50; ++round) {
    const Array x = make_ramp() + 1;
    std::vector<std::jthread> readers;
    readers.reserve(3);
    for (int i = 0; i < 3; ++i) {
      readers.emplace_back([&x, scale = static_cast<float>(i)] {
        expect_values(scale == 0 ? x : x * scale,
                      [&](int64_t k) { return (ramp(k) + 1) * std::max(scale, 1.0F); });
      });
    }
  }
}

TEST(DonationTest, JitTakesAnArgumentThatIsMovedIn) {
  const auto exchange = jit([](const Array& a, const Array& b) { return std::pair(b + 1, a * 1); });
  std::pair state(make_ramp(), array(Values(kSize, 7)));
  auto& [a, b] = state;
  for (int step = 0; step < 200; ++step) {
    reset_stats();
    state = exchange(std::move(state.first), std::move(state.second));
    EXPECT_LT(stats().allocated_bytes, 2 * kBytes);
  }
  expect_values(a, [](int64_t i) { return ramp(i) + 100; });
  expect_values(b, [](int64_t) { return 107.0F; });
}

TEST(DonationTest, JitLeavesAnArgumentThatAnyoneElseHolds) {
  const auto add = jit([](const Array& a, const Array& b) { return a + b; });
  const Array x = make_ramp();
  Array copy = x;
  expect_values(add(std::move(copy), x), [](int64_t i) { return 2 * ramp(i); });
  Array named = make_ramp();
  expect_values(add(named, x(slice())), [](int64_t i) { return 2 * ramp(i); });
  expect_values(x, ramp);
  expect_values(named, ramp);
}

TEST(DonationTest, AJitCallThatThrowsLeavesAMovedArgumentWhole) {
  const auto step = jit([](const Array& x, const Array& at) {
    const Array next = x + 1;
    return std::pair(next, next(at));
  });
  Array x = make_ramp();
  EXPECT_THROW(step(std::move(x), array({kSize})), IndexError);
  expect_values(x, ramp);  // NOLINT(bugprone-use-after-move): that is what is tested.
}

TEST(DonationTest, ManyArraysAreUpdatedInOneRead) {
  std::vector<Array> arrays(40);
  for (Array& x : arrays) x = make_ramp();
  for (Array& x : arrays) x = x + 1;
  eval(arrays);
  for (const Array& x : arrays) expect_values(x, [](int64_t i) { return ramp(i) + 1; });
}

TEST(DonationTest, AnOptimizerUpdatesItsMomentsInPlaceButNotASavedState) {
  nn::Dense layer(300, 200);
  nn::Adam adam;
  const nn::TrainStep step(layer, adam, [&](const Array& x) { return sum(square(layer(x))); });
  const Array x = random::Generator(0).normal({4, 300});
  step(x);
  reset_stats();
  step(x);
  const int64_t weight_bytes = int64_t{300} * 200 * 4;
  EXPECT_LT(stats().allocated_bytes, 2 * weight_bytes);

  const auto saved = layer.parameters();
  const Values before = saved.at("weight").to_vector<float>();
  step(x);
  EXPECT_TRUE(saved.at("weight").to_vector<float>() == before);
  EXPECT_FALSE(layer.parameters().at("weight").to_vector<float>() == before);
}

// Variables are combined, copied, shifted and read in a random order, beside plain vectors.
TEST(DonationTest, RandomUpdatesAgreeWithPlainLoops) {
  constexpr int kVariables = 4;
  const auto mix = jit([](const Array& a, const Array& b) { return std::pair(a - b, b); });
  for (int seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 engine(seed);
    std::vector<Array> arrays;
    std::vector<Values> models;
    for (int k = 0; k < kVariables; ++k) {
      models.push_back(tabulate([&](int64_t i) { return ramp(i * (k + 1)); }));
      arrays.push_back(array(models.back()));
    }
    for (int step = 0; step < 60; ++step) {
      const size_t to = engine() % kVariables;
      const size_t from = engine() % kVariables;
      const Values& a = models[to];
      const Values& b = models[from];
      switch (engine() % 6) {
        case 0:
          arrays[to] = arrays[from];
          models[to] = b;
          break;
        case 1:
          arrays[to] = 0.5 * arrays[to] - roll(arrays[from], -1);
          models[to] = tabulate([&](int64_t i) { return 0.5F * a[i] - b[(i + 1) % kSize]; });
          break;
        case 2:
          arrays[to] = mix(std::move(arrays[to]), arrays[from]).first;
          models[to] = tabulate([&](int64_t i) { return a[i] - b[i]; });
          break;
        case 3:
          eval(arrays[to], arrays[from]);
          break;
        default:
          arrays[to] = 0.25 * arrays[to] + arrays[from];
          models[to] = tabulate([&](int64_t i) { return 0.25F * a[i] + b[i]; });
      }
    }
    for (int k = 0; k < kVariables; ++k) EXPECT_TRUE(arrays[k].to_vector<float>() == models[k]);
  }
}

}  // namespace
}  // namespace weft::testing
