#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include "weft/array/prim.h"
#include "weft/tests/gpu/kernels/operands.h"
#include "weft/tests/support/matchers.h"

namespace weft::testing {
namespace {

namespace prim = detail::prim;
using detail::element_count;

constexpr auto kNanLast = [](auto a, auto b) { return a < b || (std::isnan(b) && !std::isnan(a)); };

template <class T>
void expect_sorts(std::vector<T> values, const Shape& shape, Form form = Form::kPlain) {
  const Array operand = on_gpu(shaped(values, shape), form);
  const int64_t length = shape.back();
  std::vector<int64_t> positions(values.size());
  for (int64_t first = 0; first < std::ssize(values); first += length) {
    const std::span row(&values[first], length);
    const std::span order(&positions[first], length);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, kNanLast, [&](int64_t i) { return row[i]; });
    std::ranges::sort(row, kNanLast);
  }
  const int axis = shape.size() - 1;
  EXPECT_THAT(prim::sort(operand, axis).to(Device::cpu()), IsArray(shaped(values, shape)));
  EXPECT_THAT(prim::argsort(operand, axis).to(Device::cpu()), IsArray(shaped(positions, shape)));
}

// A thread takes 7 or 17 entries of a short row, and a tile of a long one has 1024 or 2048.
TEST(SortTest, SortsVectorsAroundEveryBoundary) {
  Random random(1);
  for (const int64_t boundary :
       {2, 7, 14, 896, 1024, 1792, 2048, 2176, 2688, 3584, 4352, 5376, 6144, 7168}) {
    for (int64_t size = boundary - 1; size <= boundary + 1; ++size) {
      expect_sorts(anything<float>(random, size), {size});
    }
  }
  expect_sorts(anything<float>(random, 200'003), {200'003});
}

TEST(SortTest, SortsEachRowOfAnyOperand) {
  const Shape shapes[] = {{700, 1}, {700, 2}, {300, 8},  {5, 41, 22},
                          {7, 500}, {3, 897}, {3, 1793}, {2, 9000}};
  Random random(2);
  for (const Shape& shape : shapes) {
    for (const Form form : kForms) {
      expect_sorts(anything<float>(random, element_count(shape)), shape, form);
    }
  }
}

TEST(SortTest, SortsEveryDtype) {
  Random random(3);
  for_each_type<int8_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, double>([&]<class T>() {
    for (const Shape& shape : {Shape{50, 19}, Shape{3, 4001}, Shape{2, 5001}}) {
      expect_sorts(anything<T>(random, element_count(shape)), shape);
    }
  });
}

TEST(SortTest, SortsEqualAscendingAndDescendingValues) {
  std::vector<int32_t> values(10'000, 7);
  expect_sorts(values, {values.size()});
  std::iota(values.begin(), values.end(), -5000);
  expect_sorts(values, {values.size()});
  std::ranges::reverse(values);
  expect_sorts(values, {values.size()});
}

TEST(SortTest, KeepsBothZerosAndSubnormals) {
  constexpr float kTiny = std::numeric_limits<float>::denorm_min();
  const Array x = on_gpu(array({kTiny, 0.0F, -0.0F, -kTiny, 0.0F, -0.0F}));
  EXPECT_THAT(prim::sort(x, 0).to(Device::cpu()),
              HasBitsOf(array({-kTiny, -0.0F, -0.0F, 0.0F, 0.0F, kTiny})));
  EXPECT_THAT(prim::argsort(x, 0).to(Device::cpu()), IsArray(array({3, 1, 2, 4, 5, 0}, int64)));
}

TEST(SortTest, AnotherSizeCompilesNothing) {
  const auto sort = [](const Shape& shape) {
    const Array x = on_gpu(ones(shape, int16));
    return compilations_of([&] { eval(prim::sort(x * x, 1), prim::argsort(x * x, 1)); });
  };
  EXPECT_GT(sort({2, 5}), 0);
  EXPECT_EQ(sort({1, 20'000}), 0);
  EXPECT_EQ(sort({300, 30}), 0);
}

template <class T>
void expect_search(Random& random, int64_t length, const Shape& shape, Form form = Form::kPlain) {
  std::vector<T> sorted = anything<T>(random, length);
  std::vector<T> values = anything<T>(random, element_count(shape));
  std::copy_n(sorted.begin(), std::min(sorted.size(), values.size() / 2), values.begin());
  std::ranges::sort(sorted, kNanLast);
  for (const bool right : {false, true}) {
    std::vector<int64_t> places;
    for (const T value : values) {
      const auto equal = std::ranges::equal_range(sorted, value, kNanLast);
      places.push_back((right ? equal.end() : equal.begin()) - sorted.begin());
    }
    const Array found = prim::search_sorted(on_gpu(shaped(sorted, {length})),
                                            on_gpu(shaped(values, shape), form), right);
    EXPECT_THAT(found.to(Device::cpu()), IsArray(shaped(places, shape))) << "among " << length;
  }
}

TEST(SearchSortedTest, FindsBothSidesInAnyLength) {
  Random random(4);
  for (const int64_t length : {0, 1, 2, 3, 255, 256, 257, 200'000}) {
    for (const Form form : kForms) expect_search<float>(random, length, {37, 29}, form);
  }
}

TEST(SearchSortedTest, ComparesEveryDtype) {
  Random random(5);
  for_each_type<int8_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, double>(
      [&]<class T>() { expect_search<T>(random, 300, {1001}); });
}

TEST(SearchSortedTest, AnotherSizeCompilesNothing) {
  const auto search = [](int64_t size) {
    const Array x = on_gpu(ones({size}, int16));
    return compilations_of([&] { eval(prim::search_sorted(x, x, false)); });
  };
  EXPECT_GT(search(5), 0);
  EXPECT_EQ(search(20'000), 0);
}

}  // namespace
}  // namespace weft::testing
