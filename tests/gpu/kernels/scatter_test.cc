#include <gmock/gmock.h>

#include <array>
#include <utility>
#include <vector>

#include "weft/array/prim.h"
#include "weft/tests/gpu/kernels/operands.h"
#include "weft/tests/support/matchers.h"

namespace weft::testing {
namespace {

namespace prim = detail::prim;
using detail::Combine;
using detail::ScalarOp;

using Combination = std::pair<Combine, ScalarOp>;
constexpr Combination kSet = {Combine::kSet, ScalarOp::kCopy};
constexpr Combination kAdd = {Combine::kAdd, ScalarOp::kAdd};
constexpr Combination kMin = {Combine::kMin, ScalarOp::kMinimum};
constexpr Combination kMax = {Combine::kMax, ScalarOp::kMaximum};

// The base is (outer, extent, slab), and its middle axis is indexed.
struct Sizes {
  int64_t points;
  int64_t extent;
  int64_t outer = 1;
  int64_t slab = 1;
};

template <class T>
void expect_scatter(Random& random, Combination combination, const Sizes& sizes,
                    Form form = Form::kPlain) {
  const auto [points, extent, outer, slab] = sizes;
  // Sums of floats are small enough to be exact, and a NaN reaches only some elements.
  const auto draw = [&](int64_t count) {
    if (std::floating_point<T> && combination == kAdd) return between<T>(random, count, -9, 9);
    return anything<T>(random, count, 4 + sizes.points / sizes.extent);
  };
  std::vector<T> base = draw(outer * extent * slab);
  const std::vector<T> updates = draw(outer * points * slab);
  const std::vector<int64_t> index = between<int64_t>(random, points, -extent, extent - 1);

  Array result = on_gpu(shaped(base, {outer, extent, slab}));
  prim::scatter(result, std::array{on_gpu(shaped(index, {points}), form)}, 1,
                on_gpu(shaped(updates, {outer, points, slab}), form), combination.first);

  for (int64_t i = 0; i < std::ssize(updates); ++i) {
    const int64_t target = (index[i / slab % points] + extent) % extent;
    T& element = base[(i / slab / points * extent + target) * slab + i % slab];
    element = combined(combination.second, element, updates[i]);
  }
  EXPECT_THAT(result.to(Device::cpu()), IsArray(shaped(base, {outer, extent, slab})))
      << "combine " << static_cast<int>(combination.first) << " of " << points << " points";
}

// Runs are folded in blocks of 16, 256, 4096 and so on, wherever there are four of those.
TEST(ScatterTest, AppliesRunsOfAnyLength) {
  Random random(1);
  for (const int64_t points : {1, 2, 63, 64, 65, 1023, 1024, 1025, 16'383, 16'385}) {
    for (const int64_t extent : {1, 3, 100, 50'000}) {
      expect_scatter<float>(random, kSet, {points, extent});
      expect_scatter<float>(random, kAdd, {points, extent});
      expect_scatter<int64_t>(random, kAdd, {points, extent});
    }
  }
}

TEST(ScatterTest, CountsManyUpdatesOfFewPlaces) {
  Random random(2);
  expect_scatter<float>(random, kAdd, {300'000, 3});
  expect_scatter<int64_t>(random, kAdd, {1'100'000, 3});
  expect_scatter<int32_t>(random, kAdd, {1'100'000, 3000});
}

TEST(ScatterTest, AppliesSlabsOfAnyOperand) {
  const Sizes cases[] = {{300, 20, 1, 65}, {1100, 2, 3, 5}, {7, 9, 300, 1}};
  Random random(3);
  for (const Sizes& sizes : cases) {
    for (const Form form : kForms) {
      expect_scatter<float>(random, kSet, sizes, form);
      expect_scatter<float>(random, kAdd, sizes, form);
      expect_scatter<int32_t>(random, kAdd, sizes, form);
    }
  }
}

TEST(ScatterTest, CombinesEveryDtype) {
  Random random(4);
  for_each_type<int8_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, float, double>(
      [&]<class T>() {
        for (const Combination& combination : {kSet, kAdd, kMin, kMax}) {
          expect_scatter<T>(random, combination, {2000, 41, 1, 3});
        }
      });
}

TEST(ScatterTest, AddsBoolsAsOr) {
  Array base = on_gpu(array({false, false, true, false}));
  prim::scatter(base, std::array{on_gpu(array({0, 1, 2, 1, 1}))}, 0,
                on_gpu(array({false, true, false, true, false})), Combine::kAdd);
  EXPECT_THAT(base.to(Device::cpu()), IsArray(array({false, true, true, false})));
}

TEST(ScatterTest, BroadcastsSeveralIndicesAndAScalarUpdate) {
  for (const DType dtype : {int32, float32}) {
    Array base = on_gpu(zeros({2, 3}, dtype));
    const std::array indices = {on_gpu(array({{0}, {-1}, {1}})), on_gpu(array({2, 0, -1}))};
    prim::scatter(base, indices, 0, prim::constant(1, dtype, Device::gpu()), Combine::kAdd);
    EXPECT_THAT(base.to(Device::cpu()), IsArray(array({{1, 0, 2}, {2, 0, 4}}, dtype)));
  }
}

TEST(ScatterTest, AddsAShortRunOfFloatsInIndexOrder) {
  Array base = on_gpu(array({1e8F}));
  prim::scatter(base, std::array{on_gpu(zeros({4}, int64))}, 0,
                on_gpu(array({1.0F, 1.0F, -1e8F, 1.0F})), Combine::kAdd);
  EXPECT_THAT(base.to(Device::cpu()), IsArray(array({1.0F})));
}

TEST(ScatterTest, ReportsABadIndexAtTheRead) {
  for (const DType dtype : {int32, float32}) {
    const auto scatter_and_read = [&] {
      Array base = on_gpu(zeros({3}, dtype));
      const Array index = prim::check_index(on_gpu(array({0, 3})), 0, 3);
      prim::scatter(base, std::array{index}, 0, on_gpu(ones({2}, dtype)), Combine::kAdd);
      return base.item<float>(0);
    };
    EXPECT_THROW(scatter_and_read(), IndexError);
  }
}

TEST(ScatterTest, FewUpdatesNeedLittleMemory) {
  Array base = on_gpu(zeros({1'000'000}, float32));
  const Array index = on_gpu(array({5, 999'999, 5}, int64));
  const Array updates = on_gpu(ones({3}, float32));
  eval(base, index, updates);
  reset_stats();
  prim::scatter(base, std::array{index}, 0, updates, Combine::kAdd);
  eval(base);
  EXPECT_LT(stats().allocated_bytes, 1000);
  EXPECT_EQ(base.item<float>(5), 2);
}

TEST(ScatterTest, AnotherSizeCompilesNothing) {
  const auto scatter = [](int64_t points, int64_t slab, DType dtype) {
    Array base = on_gpu(zeros({2, slab}, dtype));
    const Array index = on_gpu(ones({points}, int16));
    const Array updates = on_gpu(ones({points, slab}, dtype));
    return compilations_of([&] {
      prim::scatter(base, std::array{index}, 0, updates, Combine::kAdd);
      eval(base);
    });
  };
  for (const DType dtype : {int16, int64}) {
    EXPECT_GT(scatter(5, 2, dtype), 0);
    EXPECT_EQ(scatter(20'000, 1, dtype), 0);
    EXPECT_EQ(scatter(70, 300, dtype), 0);
  }
}

}  // namespace
}  // namespace weft::testing
