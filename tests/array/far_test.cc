// Arrays too large for the caches.

#include <gtest/gtest.h>

#include <cstdint>
#include <random>
#include <vector>

#include "weft/array/array.h"
#include "weft/array/prim.h"
#include "weft/graph/grad.h"
#include "weft/graph/nn/functions.h"
#include "weft/ops/math/math.h"
#include "weft/tests/support/matchers.h"

namespace weft::testing {
namespace {

constexpr int64_t kFarBytes = 9 << 20;
// A kernel that reads this much and writes as much has its results bypass the caches.
constexpr int64_t kStreamedBytes = 25 << 20;

// Whole numbers from 1 to 100, of which short sums are exact in any order.
template <class T>
std::vector<T> random_values(int64_t count, int seed = 0) {
  std::minstd_rand bits(seed + 1);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(bits() % 100 + 1);
  return values;
}

template <class T>
class FarTest : public ::testing::Test {};
using Floats = ::testing::Types<float, double>;
TYPED_TEST_SUITE(FarTest, Floats);

TYPED_TEST(FarTest, ArithmeticRoundsAsAPlainLoopDoes) {
  using T = TypeParam;
  const int64_t count = kFarBytes / sizeof(T) + 5;
  const std::vector<T> a = random_values<T>(count, 1);
  const std::vector<T> b = random_values<T>(count, 2);
  const auto expect_agreement = [&](const auto& function) {
    std::vector<T> expected(count);
    for (int64_t i = 0; i < count; ++i) expected[i] = function(a[i], b[i]);
    EXPECT_TRUE(function(array(a), array(b)).template to_vector<T>() == expected);
  };
  expect_agreement([](const auto& x, const auto& y) { return x / y; });
  expect_agreement([](const auto& x, const auto& y) { return 3 - (x / 7 - y); });
  expect_agreement([](const auto& x, const auto& y) { return y / (x / 3) + (x - y) * (x / y); });
  expect_agreement([](const auto& x, const auto& y) {
    const auto shared = x / y;
    return shared * shared - (shared - shared / x) / shared;
  });
}

// The rows of the result then begin at every offset in a cache line, and end in a part of a strip.
TYPED_TEST(FarTest, AStencilIsRightForRowsOfAnyLength) {
  using T = TypeParam;
  for (const int64_t bytes : {kFarBytes, kStreamedBytes}) {
    for (const int64_t columns : {5, 16, 259, 16'390}) {
      const int64_t rows = bytes / sizeof(T) / columns + 2;
      const std::vector<T> values = random_values<T>(rows * columns);
      std::vector<T> expected;
      for (int64_t row = 1; row < rows; ++row) {
        const T* const line = &values[row * columns];
        for (int64_t i = 2; i < columns; ++i) {
          expected.push_back((line[i] - line[i - columns - 2]) / line[0] + values[i]);
        }
      }
      const Array x = array(values).reshape({rows, columns});
      const Array change = x(slice(1, none), slice(2, none)) - x(slice(-1), slice(-2));
      const Array result = change / x(slice(1, none), slice(1)) + x(0, slice(2, none));
      EXPECT_TRUE(result.to_vector<T>() == expected) << rows << " rows of " << columns;
    }
  }
}

TYPED_TEST(FarTest, ArraysWithTheSameGapsLeaveThemOut) {
  using T = TypeParam;
  for (const int64_t step : {1, 2}) {
    for (const int64_t columns : {7, 40, 1200, 2400, 3001}) {
      constexpr int64_t kRows = 53;
      const int64_t planes = kFarBytes / sizeof(T) / kRows / columns + 1;
      const std::vector<T> values = random_values<T>(planes * kRows * columns);
      std::vector<T> expected;
      for (int64_t row = 0; row < planes * kRows; ++row) {
        const T* const line = &values[row * columns];
        for (int64_t i = 1; i < columns && row % kRows > 0; i += step) {
          expected.push_back(line[i] / line[i - columns - 1] - 3 * line[i - 1]);
        }
      }
      const Array x = array(values).reshape({planes, kRows, columns});
      const Array result = x(slice(), slice(1, none), slice(1, none, step)) /
                               x(slice(), slice(-1), slice(0, -1, step)) -
                           3 * x(slice(), slice(1, none), slice(0, -1, step));
      EXPECT_TRUE(result.to_vector<T>() == expected) << columns << " columns, step " << step;
    }
  }
}

TYPED_TEST(FarTest, AWriteOfArithmeticLeavesItsSurroundings) {
  using T = TypeParam;
  constexpr int64_t kColumns = 700;
  std::vector<T> values = random_values<T>(kFarBytes / sizeof(T) / kColumns * kColumns);
  const Array x = array(values).reshape({-1, kColumns});
  const Array joined = detail::prim::concatenate(
      std::vector{x(slice(), slice(3)), x(slice(), slice(3, -1)) * 2, x(slice(), slice(-1, none))},
      1);
  for (size_t i = 0; i < values.size(); ++i) {
    if (i % kColumns >= 3 && i % kColumns < kColumns - 1) values[i] *= 2;
  }
  EXPECT_TRUE(joined.to_vector<T>() == values);
}

TYPED_TEST(FarTest, FoldsAlongEitherAxis) {
  using T = TypeParam;
  for (const int64_t columns : {37, 1500, 5003, 40'000}) {
    const int64_t rows = kFarBytes / sizeof(T) / columns;
    std::vector<T> values = random_values<T>(rows * columns);
    std::vector<T> down(columns);
    std::vector<T> across(rows);
    std::vector<int64_t> winners(rows);
    for (int64_t row = 0; row < rows; ++row) {
      winners[row] = row * 7919 % columns;
      for (int64_t tie = winners[row]; tie < columns; tie += 700) values[row * columns + tie] = 101;
      for (int64_t column = 0; column < columns; ++column) {
        down[column] += values[row * columns + column];
        across[row] += values[row * columns + column];
      }
    }
    const Array x = array(values).reshape({rows, columns});
    EXPECT_TRUE(sum(x, 0).to_vector<T>() == down) << columns << " columns";
    EXPECT_TRUE(sum(x, 1).to_vector<T>() == across) << columns << " columns";
    EXPECT_TRUE(argmax(x, 1).to_vector<int64_t>() == winners) << columns << " columns";
  }
}

class PlannedTest : public ::testing::Test {
 protected:
  const Array x_ = array(random_values<float>(2048 * 1100)).reshape({2048, 1100});
};

TEST_F(PlannedTest, PassesOverRowsAreOneKernel) {
  reset_stats();
  eval(var(x_, 1));
  eval(nn::softmax(x_));
  eval(nn::log_softmax(x_));
  eval(nn::logsumexp(x_));
  EXPECT_EQ(stats().kernels, 4);
  EXPECT_EQ(stats().compilations, 0);
}

TEST_F(PlannedTest, ChangesNoBit) {
  const auto now = [](const Array& x) { return detail::contiguous(x); };
  for (const Array& x : {x_, x_.T(), x_(slice(1, none), slice(none, none, -1))}) {
    for (const Axes& axis : {Axes(0), Axes(1), Axes(none)}) {
      const Array weights = now(exp(now(x - now(max(x, axis, {.keepdims = true})))));
      EXPECT_THAT(nn::softmax(x, axis),
                  HasBitsOf(weights / now(sum(weights, axis, {.keepdims = true}))));
      EXPECT_THAT(var(x, axis), HasBitsOf(var(now(x), axis)));
    }
  }
}

TEST_F(PlannedTest, KeepsTheGradient) {
  const Array slopes = grad([](const Array& x) { return sum(var(x, 1)); })(x_);
  EXPECT_THAT(slopes * 1100, IsCloseTo(2 * (x_ - mean(x_, 1, {.keepdims = true})), 1e-4));
}

}  // namespace
}  // namespace weft::testing
