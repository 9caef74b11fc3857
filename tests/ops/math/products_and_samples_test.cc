#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <vector>

#include "weft/ops/math/calculus.h"
#include "weft/ops/math/convolve.h"
#include "weft/ops/math/einsum.h"
#include "weft/ops/math/histogram.h"
#include "weft/ops/math/norm.h"
#include "weft/ops/math/products.h"
#include "weft/ops/math/search.h"
#include "weft/tests/support/matchers.h"

namespace weft {
namespace {

using ::testing::HasSubstr;
using testing::IsArray;
using testing::IsCloseTo;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

// The most memory that computing a result holds at once, beyond what was live before.
int64_t peak_bytes_of(const std::function<Array()>& compute) {
  reset_stats();
  const int64_t before = stats().live_bytes;
  eval(compute());
  return stats().peak_bytes - before;
}

Array stored_ones(const Ints& shape) {
  Array result = ones(shape);
  eval(result);
  return result;
}

TEST(SpellingTest, EinsumTakesOperandsOneByOneOrAsAList) {
  const Array a = array({{1, 2}, {3, 4}});
  const Array square = array({{7, 10}, {15, 22}});
  EXPECT_THAT(einsum("ij,jk", a, a), IsArray(square));
  EXPECT_THAT(einsum("ij,jk", {a, a}), IsArray(square));
  EXPECT_THAT(einsum("ij,jk", std::vector{a, a}), IsArray(square));
  EXPECT_THAT(einsum("ii", a), IsArray(5));
  EXPECT_THAT(einsum("ii", {a}), IsArray(5));
}

TEST(SpellingTest, TensordotTakesACountOrAxes) {
  const Array a = array({{1, 2}, {3, 4}});
  EXPECT_THAT(tensordot(a, a), IsArray(30));
  EXPECT_THAT(tensordot(a, a, {0, 0}), IsArray({{10, 14}, {14, 20}}));
  EXPECT_THAT(tensordot(a, a, {{1, 0}, {0, 1}}), IsArray(29));
}

TEST(SpellingTest, OptionsFollowAnyPositionalArgument) {
  const Array a = array({{3.0, 4.0}});
  EXPECT_THAT(norm(a, {.keepdims = true}), IsArray({{5.0}}));
  EXPECT_THAT(norm(a, "fro", {.keepdims = true}), IsArray({{5.0}}));
  EXPECT_THAT(norm(a, inf, {1, 0}), IsArray(4.0));
  EXPECT_THAT(norm(a, 0, 1), IsArray({2.0}));

  const Array y = array({1.0, 2.0, 4.0});
  EXPECT_THAT(diff(y, {.prepend = 0}), IsArray({1.0, 1.0, 2.0}));
  EXPECT_THAT(diff(y, 2, {.append = {5}}), IsArray({1.0, -1.0}));
  EXPECT_THAT(trapz(y, {.dx = 2}), IsArray(9.0));
  EXPECT_THAT(trapz(y, {0, 1, 3}), IsArray(7.5));
  EXPECT_THAT(gradient(y, {.edge_order = 2})[0], IsArray({0.5, 1.5, 2.5}));
  EXPECT_THAT(gradient(y, {0, 2, 4})[0], IsArray({0.5, 0.75, 1.0}));
  EXPECT_THAT(searchsorted({3, 1, 2}, 2, {.sorter = {1, 2, 0}}), IsArray(array(1, int64)));
}

TEST(SpellingTest, BinsAreACountEdgesOrARule) {
  const Array x = array({0.0, 1.0, 1.0, 4.0});
  const auto [counts, edges] = histogram(x, 2);
  EXPECT_THAT(counts, IsArray(array({3, 1}, int64)));
  EXPECT_THAT(edges, IsArray({0.0, 2.0, 4.0}));
  EXPECT_THAT(histogram(x, "sqrt").hist, IsArray(counts));
  EXPECT_THAT(histogram(x, edges).hist, IsArray(counts));
  EXPECT_THAT(histogram(x, {0, 1, 2}).hist, IsArray(array({1, 2}, int64)));
  EXPECT_THAT(histogram(x, 1, {.range = {0, 0.5}}).hist, IsArray(array({1}, int64)));
  EXPECT_THAT(histogram(x, {.density = true}).hist(0), IsCloseTo(0.625));
}

TEST(SpellingTest, GridsTakeAnEntryForEachAxis) {
  const Array x = array({0.0, 1.0, 1.0, 4.0});
  EXPECT_THAT(histogram2d(x, x, {2, {0, 1, 2}}).hist, IsArray({{1.0, 2.0}, {0.0, 0.0}}));
  EXPECT_THAT(histogram2d(x, x, 1, {.range = {{0, 2}, none}}).hist, IsArray({{3.0}}));
  EXPECT_THAT(histogram2d(x, x, {.density = true}).hist(0, 0), IsCloseTo(1.5625));
  EXPECT_THAT(histogramdd(std::vector{x, x}, {1, 2}).hist, IsArray({{3.0, 1.0}}));
  EXPECT_THAT(histogramdd({x}, {.density = true}).hist(0), IsCloseTo(0.625));
  EXPECT_THAT(ravel_multi_index({{1, 5}, {2, 5}}, {3, 4}, {"clip", "wrap"}),
              IsArray(array({6, 9}, int64)));
}

TEST(MemoryTest, ChainsOfProductsTakeTheCheapOrder) {
  const Array tall = stored_ones({1000, 2});
  const Array wide = stored_ones({2, 1000});
  constexpr int64_t kFarBelowTheSquare = 100'000;
  EXPECT_LT(peak_bytes_of([&] { return multi_dot({tall, wide, tall}); }), kFarBelowTheSquare);
  EXPECT_LT(peak_bytes_of([&] { return multi_dot({wide, tall, wide}); }), kFarBelowTheSquare);
  EXPECT_LT(peak_bytes_of([&] { return einsum("ij,jk,kl", tall, wide, tall); }),
            kFarBelowTheSquare);
}

TEST(MemoryTest, NoTableOfEveryPairIsBuilt) {
  const Array x = stored_ones(100'000);
  const Array points = arange(1000.0);
  const int64_t bytes = x.size() * x.dtype().itemsize();
  EXPECT_LT(peak_bytes_of([&] { return convolve(x, points); }), 3 * bytes);
  EXPECT_LT(peak_bytes_of([&] { return interp(x, points, points); }), 7 * bytes);
  EXPECT_LT(peak_bytes_of([&] { return histogram(x, points).hist; }), 5 * bytes);
}

TEST(MemoryTest, HistogramTakesNoMoreForMorePoints) {
  const auto peak_for = [](const Array& x) {
    return peak_bytes_of([&] { return histogram(x).hist; });
  };
  EXPECT_LT(peak_for(stored_ones(1 << 21)), 1.1 * peak_for(stored_ones(1 << 18)));
}

TEST(BincountTest, Float32WeightsDoNotStall) {
  Array weights = ones(1 << 20);
  weights.at(0) = 1 << 24;
  const Array total = bincount(zeros(weights.size(), int8), {.weights = weights});
  EXPECT_THAT(total, IsCloseTo({0x1p24 + 0x1p20}, 1e-3));
}

TEST(ErrorTest, MessagesNameTheCallAndTheWayOut) {
  EXPECT_THAT([] { dot(ones({2, 3}), ones(4)); },
              ThrowsMessage<ShapeError>(StartsWith("dot: shapes (2, 3) and (4,) do not align")));
  EXPECT_THAT([] { matrix_power(ones({2, 2}), -1); },
              ThrowsMessage<ValueError>(HasSubstr("linalg::matrix_power")));
  EXPECT_THAT([] { norm(ones({2, 2}), "nuc"); },
              ThrowsMessage<ValueError>(HasSubstr("linalg::norm")));
}

TEST(LimitTest, ResultsPastTheElementCountAreRefused) {
  const Array x = ones(2);
  EXPECT_THROW(histogram(x, INT64_MAX), ValueError);
  EXPECT_THROW(histogramdd(ones({2, 64}), 3), ValueError);
  EXPECT_THROW(histogramdd(ones({2, 65}), 1), ShapeError);
  EXPECT_THROW(bincount({INT64_MAX}), ValueError);
}

}  // namespace
}  // namespace weft
