// What the CPU does only for large arrays, against plain loops.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "weft/tests/support/matchers.h"
#include "weft/weft.h"

namespace weft::testing {
namespace {

// Small whole numbers, whose sums are exact in any order.
template <class T>
std::vector<T> digits(int64_t count, int64_t bound, int seed) {
  std::mt19937 engine(seed);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(engine() % bound);
  return values;
}

// Often enough for its kernels to earn their code, and on several numbers of threads.
template <class Check>
void repeat(const Check& check) {
  for (const int threads : {1, 2, 3, 7, 1, 2}) {
    SCOPED_TRACE(::testing::Message() << threads << " threads");
    const ScopedContext scope({.threads = threads});
    check();
  }
}

TEST(WavefrontTest, StepsOfAStencilSeeWholeEarlierSteps) {
  struct Case {
    int64_t height, width, reach;
  };
  // The last reaches further than one map stays behind another.
  for (const auto [height, width, reach] : {Case{523, 301, 1}, {97, 2111, 2}, {1500, 130, 61}}) {
    std::vector<int64_t> field = digits<int64_t>(height * width, 10, 1);
    const Array start = array(field).reshape({height, width});
    for (int step = 0; step < 8; ++step) {
      const std::vector<int64_t> old = field;
      const auto at = [&](int64_t i, int64_t j) {
        return old[(i + height) % height * width + (j + width) % width];
      };
      for (int64_t i = 0; i < height; ++i) {
        for (int64_t j = 0; j < width; ++j) {
          const bool is_inside = i >= reach && i < height - reach && j > 0 && j < width - 1;
          if (step % 3 < 2) {
            field[i * width + j] = at(i - reach, j) - at(i + reach, j) + 2 * at(i, j + 1);
          } else if (is_inside) {
            field[i * width + j] += at(i + reach, j) - at(i - reach, j - 1);
          }
        }
      }
    }
    const auto steps = jit([reach](Array u) {
      const Slice inner = slice(1, -1);
      for (int step = 0; step < 8; ++step) {
        if (step % 3 < 2) {
          u = roll(u, reach, 0) - roll(u, -reach, 0) + 2 * roll(u, -1, 1);
        } else {
          u.at(slice(reach, -reach), inner) +=
              u(slice(2 * reach, none), inner) - u(slice(-2 * reach), slice(-2));
        }
      }
      return u;
    });
    repeat([&] { ASSERT_THAT(steps(start), IsArray(array(field).reshape(start.shape()))); });
  }
}

TEST(UpdateTest, AnUpdateOfTheWholeBaseLeavesNoneOfIt) {
  const auto replaced = jit([](const Array& x) {
    Array y = exp(x);
    y.at(slice(), slice()) = x + 1;
    return y;
  });
  EXPECT_THAT(replaced(ones({300, 400})), IsArray(full({300, 400}, 2.0)));
}

TEST(StreamingTest, ResultsOfEveryAlignmentAreWhole) {
  const int64_t rows = 2001;
  const int64_t width = 2003;
  const std::vector<float> values = digits<float>(rows * width, 100, 2);
  const Array x = array(values).reshape({rows, width});
  const auto both = jit([](const Array& a) {
    const Array part = a(slice(), slice(3, none));
    return std::pair(part * 2 + 1, part * part);
  });
  const auto mixed = jit([](const Array& a) {
    const Array part = a(slice(), slice(2, none));
    return std::pair(part * 2 + 1, part.astype(float64) * part);
  });
  const auto expect_right = [&](const std::pair<Array, Array>& results, int64_t skipped) {
    const std::vector<float> linear = results.first.to_vector<float>();
    const std::vector<float> squares = results.second.astype(float32).to_vector<float>();
    int64_t wrong = 0;
    for (int64_t i = 0; i < std::ssize(linear); ++i) {
      const float value = values[i + (i / (width - skipped) + 1) * skipped];
      wrong += linear[i] != value * 2 + 1 || squares[i] != value * value;
    }
    EXPECT_EQ(wrong, 0);
  };
  expect_right(both(x), 3);
  expect_right(mixed(x), 2);
}

TEST(ScatterTest, EveryUpdateArrivesOnceInEachWayOfSharing) {
  struct Case {
    int64_t slots, width, count;
  };
  for (const auto [slots, width, count] : {Case{37, 1, 300'001},
                                           {90'000, 1, 200'000},
                                           {300'000, 1, 100'000},
                                           {50, 24, 9001},
                                           {9000, 100, 5000},
                                           {3, 40'000, 5}}) {
    std::vector<int32_t> indices = digits<int32_t>(count, 2 * slots, 3);
    for (int32_t& index : indices) index -= static_cast<int32_t>(slots);
    // One slot is crowded.
    std::fill_n(indices.begin(), count / 5, 1);
    const std::vector<float> updates = digits<float>(count * width, 9, 4);
    const std::vector<float> base = digits<float>(slots * width, 9, 5);
    std::vector<float> sums = base;
    std::vector<float> maxima = base;
    std::vector<float> last = base;
    for (int64_t i = 0; i < count * width; ++i) {
      const int64_t place = (indices[i / width] + slots) % slots * width + i % width;
      sums[place] += updates[i];
      maxima[place] = std::max(maxima[place], updates[i]);
      last[place] = updates[i];
    }
    for (const DType dtype : {float32, float64, int32}) {
      SCOPED_TRACE(::testing::Message() << slots << " x " << width << " of " << dtype);
      const auto rows = [&](const std::vector<float>& values) {
        return array(values).astype(dtype).reshape({-1, width});
      };
      const Array at = array(indices);
      const Array more = rows(updates);
      repeat([&] {
        std::vector<Array> results(3, rows(base));
        results[0].at(at).add(more);
        results[1].at(at).max(more);
        results[2].at(at) = more;
        ASSERT_THAT(results, ::testing::ElementsAre(IsArray(rows(sums)), IsArray(rows(maxima)),
                                                    IsArray(rows(last))));
      });
    }
  }
}

TEST(GatherTest, RowsGoToTheirConsumerWithoutBeingStored) {
  const int64_t words = 300;
  const int64_t width = 41;
  const int64_t bags = 2003;
  const int64_t length = 19;
  const std::vector<float> table = digits<float>(words * width, 9, 6);
  const std::vector<int32_t> ids = digits<int32_t>(bags * length, words, 7);
  std::vector<float> sums(bags * width);
  for (int64_t i = 0; i < bags * length * width; ++i) {
    sums[i / (length * width) * width + i % width] += table[ids[i / width] * width + i % width];
  }
  const Array rows = array(table).reshape({words, width});
  const Array picks = array(ids).reshape({bags, length});
  const Array expected = array(sums).reshape({bags, width});
  repeat([&] {
    reset_stats();
    const Array result = sum(rows(picks), 1);
    eval(result);
    EXPECT_LT(stats().allocated_bytes, bags * length * width);
    ASSERT_THAT(result, IsArray(expected));
  });
  EXPECT_THROW(rows(picks + 1), IndexError);
}

TEST(DeepProductTest, PiecesAddUpToTheWhole) {
  for (const int64_t depth : {16'385, 41'000, 140'001}) {
    const std::vector<float> a = digits<float>(2 * 3 * depth, 4, 8);
    const std::vector<float> b = digits<float>(2 * depth * 5, 4, 9);
    std::vector<float> products(2 * 3 * 5);
    for (int64_t i = 0; i < std::ssize(products); ++i) {
      for (int64_t p = 0; p < depth; ++p)
        products[i] += a[i / 5 * depth + p] * b[(i / 15 * depth + p) * 5 + i % 5];
    }
    const Array left = array(a).reshape({2, 3, depth});
    const Array right = array(b).reshape({2, depth, 5});
    repeat([&] { ASSERT_THAT(matmul(left, right), IsArray(array(products).reshape({2, 3, 5}))); });
  }
}

}  // namespace
}  // namespace weft::testing
