// The paths that the CPU takes only at some sizes and strides, against plain loops.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <random>
#include <span>
#include <vector>

#include "weft/array/array.h"
#include "weft/array/prim.h"

namespace weft::testing {
namespace {

namespace prim = detail::prim;
using detail::Reduction;

template <class T>
std::vector<T> random_below(int64_t bound, int64_t count) {
  std::mt19937 bits(count);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(bits() % bound);
  return values;
}

template <class T>
class LayoutTest : public ::testing::Test {};
using Widths = ::testing::Types<uint8_t, int16_t, float, int64_t>;
TYPED_TEST_SUITE(LayoutTest, Widths);

// Each slice ends with its vector, so that a sanitizer sees a read past the last element.
TYPED_TEST(LayoutTest, ReadsEveryStep) {
  using T = TypeParam;
  for (const int64_t step : {2, 3, 4, 5, 40}) {
    for (const int64_t count : {2, 15, 64, 511, 512, 513, 1024, 1025, 4097, 9001}) {
      const std::vector<T> values = random_below<T>(100, (count - 1) * step + 1);
      const Array x = wrap(std::span(values), {-1});
      std::vector<T> expected(count);
      for (int64_t i = 0; i < count; ++i) {
        expected[i] = values[i * step] + values[(count - 1 - i) * step];
      }
      const Array sums = x(slice(none, none, step)) + x(slice(none, none, -step));
      ASSERT_EQ(sums.to_vector<T>(), expected) << count << " elements, " << step << " apart";
    }
  }
}

TYPED_TEST(LayoutTest, BroadcastsSmallOperands) {
  using T = TypeParam;
  for (const int64_t rows : {0, 1, 3, 32, 33, 130}) {
    const std::vector<T> column = random_below<T>(100, rows);
    const std::vector<T> row = random_below<T>(100, 32);
    std::vector<T> expected;
    for (const T left : column) {
      for (const T right : row) expected.push_back(left + right);
    }
    const Array sums = array(column).reshape({rows, 1}) + array(row);
    ASSERT_EQ(sums.to_vector<T>(), expected) << rows << " rows";
  }
}

TYPED_TEST(LayoutTest, TransposesSquaresOfEverySide) {
  using T = TypeParam;
  for (const int64_t rows : {2, 3, 4, 7, 8, 9, 15, 16, 17, 33, 70}) {
    for (const int64_t columns : {2, 5, 8, 12, 16, 31, 64, 131}) {
      const std::vector<T> values = random_below<T>(100, rows * columns);
      std::vector<T> expected(values.size());
      for (int64_t i = 0; i < rows * columns; ++i) {
        expected[i % columns * rows + i / columns] = values[i];
      }
      ASSERT_EQ(wrap(std::span(values), {rows, columns}).T().template to_vector<T>(), expected)
          << rows << " x " << columns;
    }
  }
}

TEST(ShortRowTest, FoldsManyAsItFoldsEachAlone) {
  for (const DType dtype : {float32, float64}) {
    for (const int64_t length : {16, 17, 40, 64, 100}) {
      constexpr int64_t kRows = 37;
      const Array x = array(random_below<int32_t>(1000, kRows * length)).astype(dtype) / 7;
      const Array rows = x.reshape({kRows, length});
      for (const Reduction reduction : {Reduction::kSum, Reduction::kMin, Reduction::kArgMax}) {
        const Array together = prim::reduce(reduction, rows, {1});
        for (int64_t i = 0; i < kRows; ++i) {
          ASSERT_EQ(together(i).item<double>(),
                    prim::reduce(reduction, rows(i), {0}).item<double>())
              << "row " << i << " of length " << length;
        }
      }
    }
  }
}

TEST(ShortRowTest, ChoosesTheSameZeroInManyAsInOne) {
  const Array signs = array(random_below<float>(2, 32 * 16)).reshape({32, 16}) - 0.5;
  const Array zeros = signs * 0;
  const Array together = prim::bitcast(prim::reduce(Reduction::kMax, zeros, {1}), int32);
  for (int64_t i = 0; i < 32; ++i) {
    const Array alone = prim::bitcast(prim::reduce(Reduction::kMax, zeros(i), {0}), int32);
    ASSERT_EQ(together(i).item<int32_t>(), alone.item<int32_t>()) << "row " << i;
  }
}

TEST(SmallResultTest, IsAllocatedOnceWhateverThePath) {
  for (const DType dtype : {float32, float16}) {
    const Array x = detail::contiguous(ones({64, 64}, dtype));
    const Array transposed = x.T();
    reset_stats();
    const Array sum = x + transposed;
    EXPECT_EQ(stats().allocated_bytes, sum.size() * dtype.itemsize());
  }
}

TEST(FusionTest, SquaresAValueWhetherOrNotItHasOtherUses) {
  const std::vector<float> values = random_below<float>(100, 10'001);
  std::vector<float> squares;
  std::vector<float> sums;
  for (const float value : values) {
    squares.push_back((value - 7) * (value - 7));
    sums.push_back(squares.back() + (value - 7));
  }
  const auto on_difference = [&](const auto& function) {
    const Array result = function(array(values) - 7);
    return result.to_vector<float>();
  };
  EXPECT_EQ(on_difference([](const Array& d) { return d * d; }), squares);
  EXPECT_EQ(on_difference([](const Array& d) { return d * d + d; }), sums);
}

TEST(LongRowTest, FindsTheFirstWinnerOnEveryThread) {
  constexpr int64_t kLength = 150'001;
  for (const int threads : {1, 2, 5}) {
    const ScopedContext scope({.threads = threads});
    for (const int64_t first : {0, 1023, 1024, 2048, 75'000, 149'990}) {
      for (const float winner : {100.0f, std::numeric_limits<float>::quiet_NaN()}) {
        // The second row has no winner as good as the first row's.
        std::vector<float> values = random_below<float>(50, 2 * kLength);
        for (int64_t i = first; i < kLength; i += 3001) values[i] = winner;
        values[2 * kLength - 1 - first] = 60;
        const Array x = array(values).reshape({2, kLength});
        const std::vector<int64_t> expected = {first, kLength - 1 - first};
        ASSERT_EQ(prim::reduce(Reduction::kArgMax, x, {1}).to_vector<int64_t>(), expected);
        ASSERT_EQ(prim::reduce(Reduction::kArgMin, -x, {1}).to_vector<int64_t>(), expected);
      }
    }
  }
}

TEST(LongRowTest, FindsANanInAnyPlace) {
  constexpr int64_t kLength = 2100;
  const Array places = arange(0, kLength, 13, int64);
  for (const DType dtype : {float32, float64}) {
    const Array values = arange(kLength).astype(dtype);
    const Array x =
        detail::contiguous(prim::select(values == places.reshape({-1, 1}), nan, values));
    for (const Reduction reduction : {Reduction::kMin, Reduction::kMax}) {
      EXPECT_THAT(prim::reduce(reduction, x, {1}).to_vector<double>(),
                  ::testing::Each(::testing::IsNan()));
    }
    EXPECT_EQ(prim::reduce(Reduction::kArgMax, x, {1}).to_vector<int64_t>(),
              places.to_vector<int64_t>());
  }
}

// The sums are exact, so their order does not show.
TEST(LongRowTest, TakesRunningSumsInPieces) {
  for (const int64_t length : {16'384, 16'384 + 31, 16'384 + 300, 100'003}) {
    const std::vector<int32_t> values = random_below<int32_t>(100, 2 * length);
    std::vector<int32_t> expected(values.size());
    std::partial_sum(values.begin(), values.begin() + length, expected.begin());
    std::partial_sum(values.begin() + length, values.end(), expected.begin() + length);
    for (const DType dtype : {float32, float64}) {
      const Array x = array(values).astype(dtype).reshape({2, length});
      ASSERT_EQ(prim::scan(Reduction::kSum, x, 1).astype(int32).to_vector<int32_t>(), expected);
    }
  }
}

TEST(LongRowTest, SortsOnEveryThread) {
  for (const int64_t distinct : {1, 3, 30'000}) {
    const std::vector<int16_t> values = random_below<int16_t>(distinct, 20'011);
    std::vector<int64_t> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int64_t i) { return values[i]; });
    std::vector<int16_t> sorted = values;
    std::ranges::sort(sorted);

    for (const DType dtype : {int16, float32, float64}) {
      for (const int threads : {1, 2, 3, 8}) {
        const ScopedContext scope({.threads = threads});
        const Array x = array(values).astype(dtype);
        ASSERT_EQ(prim::sort(x, 0).astype(int16).to_vector<int16_t>(), sorted) << threads;
        ASSERT_EQ(prim::argsort(x, 0).to_vector<int64_t>(), order) << threads;
      }
    }
  }
}

TEST(LongRowTest, ReducesATransposeInItsOwnOrder) {
  for (const Shape& shape : {Shape{100, 700}, {1024, 40}, {1500, 33}, {9000, 5}, {2, 20'000}}) {
    const int64_t rows = shape[0];
    const int64_t columns = shape[1];
    const std::vector<int64_t> values = random_below<int64_t>(25'000, rows * columns);
    std::vector<int64_t> transposed(values.size());
    for (int64_t i = 0; i < rows * columns; ++i) {
      transposed[i % columns * rows + i / columns] = values[i];
    }
    const Array x = array(values).reshape(shape).T();
    EXPECT_EQ(prim::reduce(Reduction::kSum, x, {0, 1}).item<int64_t>(),
              std::reduce(values.begin(), values.end()));
    EXPECT_EQ(prim::reduce(Reduction::kArgMax, x, {0, 1}).item<int64_t>(),
              std::ranges::max_element(transposed) - transposed.begin());
  }
}

TEST(LongRowTest, ReducesEachOfSeveralTransposes) {
  const Shape shape = {3, 700, 90};
  const Array x = array(random_below<float>(1000, 3 * 700 * 90)).reshape(shape) / 7;
  const Array view = prim::swap_axes(detail::contiguous(x), 1, 2);
  const Array dense = detail::contiguous(view);
  EXPECT_EQ(prim::reduce(Reduction::kSum, view, {1, 2}).to_vector<float>(),
            prim::reduce(Reduction::kSum, dense, {1, 2}).to_vector<float>());
  EXPECT_EQ(prim::reduce(Reduction::kArgMin, view, {1, 2}).to_vector<int64_t>(),
            prim::reduce(Reduction::kArgMin, dense, {1, 2}).to_vector<int64_t>());
}

TEST(LongRowTest, TakesInnerProductsInPieces) {
  for (const int64_t length : {131'072, 140'001}) {
    const std::vector<int32_t> values = random_below<int32_t>(10, 3 * length);
    const auto with_first_row = [&](int64_t row) {
      return std::inner_product(values.begin(), values.begin() + length,
                                values.begin() + row * length, 0);
    };
    for (const DType dtype : {int32, int64, float32, float64}) {
      const Array x = array(values).astype(dtype).reshape({3, length, 1});
      EXPECT_THAT(prim::matmul(x(0).T(), x).astype(int32).to_vector<int32_t>(),
                  ::testing::ElementsAre(with_first_row(0), with_first_row(1), with_first_row(2)));
    }
  }
}

// Such a result bypasses the cache, and its rows begin anywhere in a cache line.
TEST(LargeResultTest, HoldsShiftedAndTransposedOperands) {
  constexpr int64_t kSide = 2601;
  const std::vector<int32_t> values = random_below<int32_t>(1000, kSide * kSide);
  const Array x = array(values).reshape({kSide, kSide});
  const Array upper = x(slice(-1));
  const std::vector<int32_t> shifted = (upper + x(slice(1, none))).to_vector<int32_t>();
  const std::vector<int32_t> mirrored = (x + x.T()).to_vector<int32_t>();
  int64_t wrong = 0;
  for (int64_t i = 0; i < kSide * kSide; ++i) {
    wrong += i >= kSide && shifted[i - kSide] != values[i - kSide] + values[i];
    wrong += mirrored[i] != values[i] + values[i % kSide * kSide + i / kSide];
  }
  EXPECT_EQ(wrong, 0);
}

}  // namespace
}  // namespace weft::testing
