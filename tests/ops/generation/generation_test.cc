#include "weft/ops/generation/generation.h"

#include <cstdint>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/tests/support/matchers.h"

namespace weft {
namespace {

using ::testing::ElementsAre;
using testing::IsArray;
using testing::IsCloseTo;

// The bytes that computing `make()` allocates.
template <class Make>
int64_t cost_of(Make make) {
  reset_stats();
  eval(make());
  return stats().allocated_bytes;
}

TEST(GenerationTest, OptionsTakeEffectAfterAnyArgument) {
  const Array x = array({1, 2});
  EXPECT_EQ(linspace({0, 1}, 2, {.axis = 1}).shape(), (Shape{2, 50}));
  EXPECT_EQ(geomspace({1, 2}, 4, {.axis = 1}).shape(), (Shape{2, 50}));
  EXPECT_THAT(linspace(0, 1, 2, {.endpoint = false}), IsArray({0.0, 0.5}));
  EXPECT_THAT(linspace_with_step(0, 25, {.endpoint = false}).step, IsArray(0.5));
  EXPECT_THAT(logspace(0, 1, {.base = 2})(-1), IsCloseTo(2.0));
  EXPECT_THAT(zeros_like(x, {.shape = {1, 1}}), IsArray({{0}}));
  EXPECT_THAT(full_like(x, 7, int8, {.shape = 3}), IsArray(full(3, 7, int8)));
  EXPECT_THAT(vander(x, {.increasing = true}), IsArray({{1, 1}, {1, 2}}));
  EXPECT_THAT(trace(diag(x), {.dtype = int8}), IsArray(array(3, int8)));
  EXPECT_THAT(pad(x, 1, {.constant_values = 0}), IsArray({0, 1, 2, 0}));
  EXPECT_THAT(pad(x, {1, 0}, {.constant_values = {8, 9}}), IsArray({8, 1, 2}));
  EXPECT_THAT(pad({{1, 2}}, {{1, 0}, {0, 2}}, "reflect"), IsArray({{1, 2, 1, 2}, {1, 2, 1, 2}}));
  EXPECT_THAT(meshgrid({x, 3}, {.indexing = "ij"}),
              ElementsAre(IsArray({{1}, {2}}), IsArray({{3}, {3}})));
  EXPECT_THAT(histogram_bin_edges(x, {.range = {0, 10}}), IsCloseTo(arange(11.0)));
}

TEST(GenerationTest, ADTypeMayFollowAnyExtent) {
  EXPECT_THAT(eye(2, float64), IsArray(array({{1, 0}, {0, 1}}, float64)));
  EXPECT_THAT(eye(1, 2, int32), IsArray({{1, 0}}));
  EXPECT_THAT(tri(2, int32), IsArray({{1, 0}, {1, 1}}));
  EXPECT_THAT(tri(1, 2, bool_), IsArray({{true, false}}));
}

TEST(GenerationTest, GridRangesTakeAStepOrACount) {
  EXPECT_THAT(mgrid({{0, 2}}), IsArray({{0, 1}}));
  EXPECT_THAT(ogrid({{0, 5, 3}, {.start = 0, .stop = 1, .count = 3}}),
              ElementsAre(IsArray({{0.0}, {3.0}}), IsArray({{0.0, 0.5, 1.0}})));
}

TEST(GenerationTest, LinspaceEndsExactlyAtStop) {
  EXPECT_EQ(linspace(0.0, 1.0, 50, float64).item<double>(-1), 1.0);
}

TEST(GenerationTest, ExtremeDiagonalsAreEmpty) {
  const Array x = ones({2, 3});
  for (const int64_t k : {INT64_MIN, INT64_MAX}) {
    EXPECT_EQ(diagonal(x, k).size() + diagonal(x.T(), k).size(), 0);
    EXPECT_THAT(eye(2, 3, k), IsArray(x * 0));
    EXPECT_THAT(tril(x, k), IsArray(x * (k > 0)));
    EXPECT_THROW(diagflat(x, k), ValueError);
  }
}

TEST(GenerationTest, RankAndSizeAreLimited) {
  constexpr int64_t kHuge = int64_t{1} << 62;
  EXPECT_THROW(meshgrid(std::vector(65, ones(1))), ValueError);
  EXPECT_THROW(indices(std::vector(64, 1)), ValueError);
  EXPECT_THROW(pad(ones({0, 1, 1}), {{0}, {kHuge / 4}, {kHuge / 4}}), ValueError);
  EXPECT_THROW(pad(ones(1), kHuge), ValueError);
  EXPECT_THROW(arange(kHuge), ValueError);
  EXPECT_THROW(tri(kHuge, kHuge + 2), ValueError);
}

TEST(GenerationTest, MemoryStaysInProportionToTheResult) {
  const Array x = ones({1000, 1000});
  eval(x);
  const int64_t bytes = x.size() * x.dtype().itemsize();
  EXPECT_EQ(cost_of([&] { return diagonal(x, 1); }), 0);
  EXPECT_EQ(cost_of([&] { return diagonal(x.T()); }), 0);
  EXPECT_LT(cost_of([&] { return diagonal(x(slice(), slice(900))); }), bytes / 50);
  EXPECT_LT(cost_of([&] { return tril(x); }), bytes * 11 / 10);
  EXPECT_LT(cost_of([] { return eye(1000); }), bytes * 11 / 10);
  EXPECT_LT(cost_of([] { return linspace(0, 1, 1'000'000); }), bytes * 11 / 10);
  EXPECT_LT(cost_of([] { return randn(1'000'000); }), bytes * 11 / 10);
  EXPECT_LT(cost_of([] { return randint(0, 10, 1'000'000, int32); }), bytes * 11 / 10);
  EXPECT_LT(cost_of([&] { return pad(x, 2, "reflect"); }), bytes * 22 / 10);
}

}  // namespace
}  // namespace weft
