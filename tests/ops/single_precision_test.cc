// Float32 and int32 are a choice of storage, and change no answer. The conformance suite gives
// every function hard inputs. These are the cases that it cannot write, and those that it may let a
// device refuse. Expected values are NumPy's.

#include <cstdint>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/array/prim.h"
#include "weft/graph/autodiff.h"
#include "weft/graph/jit.h"
#include "weft/graph/nn/nn.h"
#include "weft/graph/vmap.h"
#include "weft/ops/generation/bin_edges.h"
#include "weft/ops/generation/diagonal.h"
#include "weft/ops/linalg/least_squares.h"
#include "weft/ops/linalg/solve.h"
#include "weft/ops/logic/logic.h"
#include "weft/ops/manipulation/join.h"
#include "weft/ops/manipulation/sort.h"
#include "weft/ops/manipulation/unique.h"
#include "weft/ops/math/math.h"
#include "weft/tests/support/matchers.h"

namespace weft {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using testing::IsArray;
using testing::IsCloseTo;
using ::testing::ThrowsMessage;

bool has_float64() { return detail::prim::widest_float(get_context().device) == float64; }

// The float that a function of int64 gives.
DType for_int64() { return has_float64() ? float64 : float32; }

Array timestamps(DType dtype) { return array({0, 10, 20, 30}, dtype) + 1'700'000'000; }

TEST(LiteralTest, GoesStraightToFloat64) {
  const ScopedContext host({.device = Device::cpu()});
  const Array x = array({1.7e9}, float64);
  EXPECT_THAT(append(x, 1'700'000'001.0), IsArray(array({1.7e9, 1'700'000'001.0}, float64)));
  EXPECT_THAT(concatenate({x, {0.1, 0.3}}), IsArray(array({1.7e9, 0.1, 0.3}, float64)));
  EXPECT_THAT(subtract(x, {1'700'000'000.5}), IsArray(array({-0.5}, float64)));
  EXPECT_THAT(equal(array({0.1}, float64), {0.1}), IsArray({true}));
}

TEST(LiteralTest, WholeNumbersThatFloat32WouldRoundAskForFloat64) {
  const auto dates = [] { return array({20240101.0, 20240102.0}); };
  if (has_float64()) {
    EXPECT_THAT(dates(), IsArray(array({20240101, 20240102}, float64)));
  } else {
    EXPECT_THAT(dates, ThrowsMessage<DTypeError>(HasSubstr("dtype")));
  }
  EXPECT_EQ(array({20240102.0, 1.0}).dtype(), float32);
  EXPECT_EQ(array({20240101.0, 0.5}).dtype(), float32);
  EXPECT_EQ(array({1e30, 1.0}).dtype(), float32);
  EXPECT_EQ(array(20240101.0).dtype(), float32);
  EXPECT_EQ(multiply(ones(2), {20240101.0, 1.0}).dtype(), float32);
}

TEST(LiteralTest, AnInt64InBracesMakesInt64) {
  EXPECT_EQ(array({int64_t{1}, 2}).dtype(), int64);
  EXPECT_EQ(array({1, 2}).dtype(), int32);
  EXPECT_EQ((arange(2) + int64_t{1}).dtype(), int32);
  EXPECT_EQ(array({int64_t{1}, 0.5}).dtype(), float32);
}

TEST(LiteralTest, AFunctionOfNumbersAloneRoundsOnlyItsResult) {
  const ScopedContext host({.device = Device::cpu()});
  EXPECT_THAT(weft::sin(1'700'000'001), IsCloseTo(0.5070010222364353));
  EXPECT_THAT(weft::floor(0.99999999), IsArray(0.0));
  EXPECT_THAT(power(1.0000001, 10'000'000), IsCloseTo(2.7182816941320818));
}

TEST(LiteralTest, ElementsThatCancelOrCompeteKeepTheirDigits) {
  const ArrayLike times = {1'700'000'010.5, 1'700'000'000.5, 1'700'000'020.5};
  if (!has_float64()) {
    EXPECT_THAT([&] { weft::std(times); }, ThrowsMessage<ValueError>(HasSubstr("no float64")));
    EXPECT_THAT([&] { diff(times); }, ThrowsMessage<ValueError>(HasSubstr("no float64")));
    return;
  }
  EXPECT_THAT(weft::std(times), IsCloseTo(8.16496580927726));
  EXPECT_THAT(nanvar(times, {.mean = 1'700'000'000.5}), IsCloseTo(500.0 / 3));
  EXPECT_THAT(ptp(times), IsArray(20.0));
  EXPECT_THAT(diff(times), IsArray({-10.0, 20.0}));
  EXPECT_THAT(argmax(times), IsArray(array(2, int64)));
  EXPECT_THAT(argsort(times), IsArray(array({1, 0, 2}, int64)));
  EXPECT_THAT(mean({1'700'000'001.5, -1.7e9}), IsArray(0.75));
  EXPECT_THAT(cumsum({1'700'000'001.5, -1.7e9})(1), IsArray(1.5));
  EXPECT_THAT(sum({0.1}, {.dtype = float64}), IsArray(array(0.1, float64)));
}

TEST(LiteralTest, AUfuncOfListsAloneRoundsOnlyItsResult) {
  EXPECT_THAT(isfinite({1e60, inf}), IsArray({true, false}));
  EXPECT_THAT(isneginf(-1e60), IsArray(false));
  EXPECT_THAT(weft::floor(array({0.999999999})), IsArray({1.0}));
  if (!has_float64()) return;
  EXPECT_THAT(weft::log({1.00000001}), IsCloseTo({9.999999889225291e-9}));
  EXPECT_THAT(weft::floor({0.999999999}), IsArray({0.0}));
  EXPECT_THAT(weft::log10({1e-60, 1e60}), IsCloseTo({-60.0, 60.0}));
  EXPECT_THAT(multiply({1e60}, 1e-60), IsCloseTo({1.0}));
  EXPECT_THAT(isclose({-0x1p-30}, 1, {.rtol = 1, .atol = 0}), IsArray({false}));
  EXPECT_THAT(around({0.500000001}), IsArray({1.0}));
  EXPECT_THAT(jit([](const Array& r) { return multiply({1e60}, r); })(1e-60), IsCloseTo({1.0}));
}

TEST(LiteralTest, MediansTracesAndSetsSeeEveryDigit) {
  const ArrayLike opposite = {1'700'000'000.25, -1'700'000'001.75};
  const ArrayLike matrix = {{1'700'000'000.25, 0}, {0, -1'700'000'001.75}};
  const ArrayLike close = {1'700'000'000.25, 1'700'000'001.75};
  EXPECT_THAT(median({0.1, 0.2}), IsCloseTo(0.15));
  if (!has_float64()) {
    const auto refuses = ThrowsMessage<ValueError>(HasSubstr("no float64"));
    EXPECT_THAT([&] { median(opposite); }, refuses);
    EXPECT_THAT([&] { trace(matrix); }, refuses);
    EXPECT_THAT([&] { unique_counts(close); }, refuses);
    return;
  }
  EXPECT_THAT(median(opposite), IsArray(-0.75));
  EXPECT_THAT(quantile(opposite, 0.5), IsArray(-0.75));
  EXPECT_THAT(trace(matrix), IsArray(-1.5));
  EXPECT_THAT(unique_counts(close).counts, IsArray(array({1, 1}, int64)));
  EXPECT_THAT(unique(close), IsArray({1.7e9, 1.7e9}));
  EXPECT_THAT(histogram(close, 2).hist, IsArray(array({1, 1}, int64)));
  EXPECT_THAT(nn::mse_loss(close, {1.7e9, 1.7e9}), IsCloseTo(1.5625));
  EXPECT_THAT(nn::mse_loss({1'700'000'000, 1'700'000'000}, close), IsCloseTo(1.5625));
}

TEST(LiteralTest, LinearAlgebraSeesEveryDigit) {
  const ScopedContext host({.device = Device::cpu()});
  const ArrayLike matrix = {{1, 1}, {1, 1.0000002}};
  EXPECT_THAT(linalg::det(matrix), IsCloseTo(2e-7));
  EXPECT_THAT(linalg::inv(matrix), IsCloseTo({{5'000'001.0, -5e6}, {-5e6, 5e6}}));
  EXPECT_THAT(linalg::matrix_rank(matrix), IsArray(array(2, int64)));
}

TEST(LiteralTest, AFunctionOfATracedNumberKeepsItsDigits) {
  const ScopedContext host({.device = Device::cpu()});
  const auto less = jit([](const Array& x, const Array& r) { return x - abs(r); });
  EXPECT_THAT(less(array({1.7e9}, float64), 1'700'000'001.0), IsArray(array({-1}, float64)));
  EXPECT_THAT(less(timestamps(int64), -0.5)(1), IsArray(array(1'700'000'009.5, float64)));
  EXPECT_THAT(less(array({3}, float16), -1.0), IsArray({2.0}));
  const auto longer = jit([](const Array& x, const Array& r) { return x + -sqrt(square(r)) * 2; });
  EXPECT_THAT(longer(array({1}, float64), 0.1), IsCloseTo(array({0.8}, float64)));
  EXPECT_THAT(jit([](const Array& r) { return abs(r); })(-2.0), IsArray(2.0));
}

TEST(LongIntegerTest, AreComparedAndSubtractedExactly) {
  for (const DType dtype : {int32, int64, uint32}) {
    const Array t = timestamps(dtype);
    const DType result = dtype == int64 ? for_int64() : float32;
    EXPECT_THAT(t > 1'700'000'015.5, IsArray({false, false, true, true}));
    EXPECT_THAT(t == array(1.7e9, float32), IsArray({true, false, false, false}));
    EXPECT_THAT(searchsorted(t, 1'700'000'015.5), IsArray(array(2, int64)));
    EXPECT_THAT(isin(t, {1'700'000'010.0, 1'700'000'020.5}), IsArray({false, true, false, false}));
    EXPECT_THAT(t - 1'700'000'015.5, IsArray(array({-15.5, -5.5, 4.5, 14.5}, result)));
    EXPECT_THAT(weft::std(t), IsCloseTo(array(11.180339887498949, result)));
    EXPECT_THAT(interp(t + 5, t, arange(4.0)), IsCloseTo({0.5, 1.5, 2.5, 3.0}));
    EXPECT_THAT(trapz(ones(4), t), IsArray(30.0));
    EXPECT_THAT(gradient(t, 10)[0], IsArray(ones(4, result)));
    EXPECT_THAT(corrcoef(t, -arange(4))(0, 1), IsCloseTo(array(-1, result)));
  }
}

TEST(LongIntegerTest, EvenTheLargestAreToldApart) {
  for (const int shift : {61, 62}) {
    for (const int64_t sign : {1, -1}) {
      const int64_t edge = sign * (int64_t{1} << shift);
      const Array near = array({-4096, 0, 4096}, int64) + edge;
      const Array at_edge = array({static_cast<double>(edge)}, float32);
      EXPECT_THAT(near - at_edge, IsArray({-4096.0, 0.0, 4096.0}));
      EXPECT_THAT(near > at_edge, IsArray({false, false, true}));
      EXPECT_THAT(searchsorted(near, at_edge), IsArray(array({1}, int64)));
    }
  }
  const Array top = array({UINT64_MAX - 8191, uint64_t{1} << 63}, uint64);
  EXPECT_THAT(array({0x1p64, 0x1p63}, float32) - top, IsArray({8192.0, 0.0}));
}

TEST(HeadroomTest, AProductThatFitsIsRightOrAnError) {
  const auto last = [] { return cumprod(array({1e-30, 1e-30, 1e30, 1e30}))(-1).item<double>(); };
  if (has_float64()) {
    EXPECT_NEAR(last(), 1, 1e-6);
  } else {
    EXPECT_THAT(last, ThrowsMessage<ValueError>(HasSubstr("has no float64")));
  }
}

TEST(LongIntegerTest, WhatADeviceCannotDoRightIsAnError) {
  const auto seconds = [] { return contiguous(timestamps(int64) % 60.0).to(Device::cpu()); };
  if (has_float64()) {
    EXPECT_THAT(seconds().to_vector<double>(), ::testing::ElementsAre(20, 30, 40, 50));
  } else {
    EXPECT_THAT(seconds, ThrowsMessage<ValueError>(HasSubstr("has no float64")));
  }
}

TEST(LongIntegerTest, ALoneOneIsNotRoundedWhereNumPysIsNotWeak) {
  const Array dates = array({20240100, 20240102}, float32);
  EXPECT_THAT(isin(dates, 20240101), IsArray({false, false}));
  EXPECT_THAT(searchsorted(dates, 20240101), IsArray(array(1, int64)));
}

TEST(LongIntegerTest, WeightsHeightsAndTargetsMayCancel) {
  EXPECT_THAT(nn::mse_loss(array({1.7e9}, float32), array({1'700'000'010})), IsArray(100.0));
  EXPECT_THAT(bincount({0, 0}, {.weights = {1'700'000'010, -1'700'000'000}}), IsArray({10.0}));
  const ScopedContext host({.device = Device::cpu()});
  EXPECT_THAT(interp({1}, {0, 2}, {-16'777'217, 16'777'219}), IsArray({1.0}));
}

TEST(LongIntegerTest, BinsCountExactlyButEdgesAloneMustDiffer) {
  const ScopedContext host({.device = Device::cpu()});
  EXPECT_THAT(histogram(timestamps(int32), 3).hist, IsArray(array({1, 1, 2}, int64)));
  EXPECT_THAT([] { histogram_bin_edges(timestamps(int32), 3); },
              ThrowsMessage<ValueError>(HasSubstr("too many bins")));
}

TEST(LongIntegerTest, LinearAlgebraSeesEveryDigit) {
  const ScopedContext host({.device = Device::cpu()});
  const Array dates = array({{20240101, 20240102}, {20240103, 20240104}});
  EXPECT_THAT(linalg::det(dates), IsCloseTo(-2.0, 0.1));  // The condition number is 8e14.
}

TEST(LongIntegerTest, ACountOrAFloatArrayKeepsFloat32) {
  const Array x = ones(4);
  EXPECT_THAT(x * (1.0 / sum(x > 0)), IsArray(full(4, 0.25)));
  EXPECT_EQ((timestamps(int64) * x).dtype(), float32);
  EXPECT_EQ((timestamps(int64) * 0.5).dtype(), for_int64());
  EXPECT_EQ(mean(timestamps(int32)).dtype(), float32);
}

TEST(LongIntegerTest, TheGradientPassesAnExactDifference) {
  const auto loss = [](const Array& x) { return sum(square(timestamps(int32) - x)); };
  EXPECT_THAT(grad(loss)(full(4, 1.7e9)), IsArray({0.0, -20.0, -40.0, -60.0}));
}

auto Overflows(const char* function) {
  return ThrowsMessage<ValueError>(AllOf(HasSubstr(function), HasSubstr("astype(int64)")));
}

TEST(OverflowTest, IsAnErrorThatNamesTheFunction) {
  EXPECT_THAT([] { sum(square(arange(100'000))).item<int64_t>(); }, Overflows("square"));
  EXPECT_THAT([] { dot({100'000}, {100'000}).item<int>(); }, Overflows("dot"));
  EXPECT_THAT([] { power(array(2), 64).item<int>(); }, Overflows("power"));
  EXPECT_EQ(sum(square(arange(100'000).astype(int64))).item<int64_t>(), 333'328'333'350'000);
}

TEST(OverflowTest, IsFoundInEveryLane) {
  for (const int64_t size : {1, 17, 67, 9001}) {
    for (const int64_t place : {int64_t{0}, size / 2, size - 1}) {
      Array x = zeros(size, int32);
      x.at(place) = INT32_MIN;
      EXPECT_THAT([&] { max(x - 1).item<int>(); }, Overflows("subtract"));
      EXPECT_EQ(min(x + 1).item<int>(), INT32_MIN + 1);
    }
  }
}

TEST(OverflowTest, IsCheckedUnderTransforms) {
  const auto twice = [](const Array& x) { return x + x; };
  const Array x = array({1, INT32_MAX});
  EXPECT_THAT([&] { jit(twice)(x).item<int>(0); }, Overflows("add"));
  EXPECT_THAT([&] { vmap(twice)(x).item<int>(0); }, Overflows("add"));
}

TEST(OverflowTest, AMaskedUpdateLooksOnlyAtWhatItChanges) {
  Array x = array({1, INT32_MAX});
  x.at(x < 5) *= 1000;
  EXPECT_THAT(x, IsArray({1000, INT32_MAX}));
}

TEST(OverflowTest, CastsShiftsOtherDTypesAndNumPysPrecisionWrap) {
  const Array most = array({INT32_MAX});
  EXPECT_THAT(most << 1, IsArray({-2}));
  EXPECT_THAT((most.astype(int64) + 1).astype(int32), IsArray({INT32_MIN}));
  EXPECT_THAT(most.astype(uint32) * 4, IsArray(array({UINT32_MAX - 3}, uint32)));
  const ScopedContext numpy({.precision = Precision::numpy});
  EXPECT_THAT(most + 1, IsArray(array({INT32_MIN}, int32)));
}

}  // namespace
}  // namespace weft
