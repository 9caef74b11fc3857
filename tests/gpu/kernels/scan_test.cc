#include <gmock/gmock.h>

#include <numeric>
#include <vector>

#include "weft/array/prim.h"
#include "weft/tests/gpu/kernels/operands.h"
#include "weft/tests/support/matchers.h"

namespace weft::testing {
namespace {

namespace prim = detail::prim;
using detail::element_count;
using detail::Reduction;
using enum Reduction;

struct Series {
  Shape shape;
  int axis;
};

template <class T>
void expect_scan(Reduction reduction, std::vector<T> values, const Series& series,
                 Form form = Form::kPlain) {
  const ScopedContext int32_wraps({.precision = Precision::numpy});
  const auto& [shape, axis] = series;
  const Array operand = on_gpu(shaped(values, shape), form);
  const int64_t inner = element_count(detail::sub_shape(shape, axis + 1, shape.size()));
  for (int64_t i = 0; i < std::ssize(values); ++i) {
    if (i / inner % shape[axis] == 0) continue;
    values[i] = combined(scalar_op_of(reduction), values[i - inner], values[i]);
  }
  EXPECT_THAT(prim::scan(reduction, operand, axis).to(Device::cpu()),
              IsArray(shaped(values, shape)))
      << "reduction " << static_cast<int>(reduction) << ", axis " << axis;
}

// A tile has 512 or 1024 elements, and a series of more than eight is cut into pieces of two.
TEST(ScanTest, SumsVectorsAroundEveryBoundary) {
  Random random(1);
  for (const int64_t boundary : {4, 512, 1024, 2048, 4096, 8192, 10240}) {
    for (int64_t size = boundary - 3; size <= boundary + 1; ++size) {
      expect_scan(kSum, anything<int32_t>(random, size), {{size}, 0});
    }
  }
  expect_scan(kSum, anything<int32_t>(random, 300'001), {{300'001}, 0});
}

TEST(ScanTest, SumsLongRowsWholeWhenTheyAreMany) {
  Random random(6);
  const Shape shape = {512, 8200};
  expect_scan(kSum, anything<int32_t>(random, element_count(shape)), {shape, 1});
}

TEST(ScanTest, SumsAlongAnyAxisOfAnyOperand) {
  const Series cases[] = {
      {{3000, 1}, 1},   {{3000, 3}, 1},    {{700, 13}, 1},    {{9, 513}, 1},
      {{5, 2049}, 1},   {{3, 9001}, 1},    {{1, 700}, 0},     {{2, 700}, 0},
      {{9001, 3}, 0},   {{300, 65}, 0},    {{4100, 64}, 0},   {{7, 50, 5}, 1},
      {{40, 6, 70}, 1}, {{2, 3001, 7}, 1}, {{3, 4, 5, 6}, 2}, {{5, 6, 7}, 0},
  };
  Random random(2);
  for (const Series& series : cases) {
    for (const Form form : kForms) {
      expect_scan(kSum, anything<int32_t>(random, element_count(series.shape)), series, form);
    }
  }
}

TEST(ScanTest, CombinesEveryDtype) {
  Random random(3);
  for_each_type<int8_t, uint16_t, uint32_t, int64_t, float, double>([&]<class T>() {
    for (const Series& series : {Series{{2, 9001}, 1}, Series{{5, 41, 3}, 1}}) {
      const int64_t size = element_count(series.shape);
      // Floats are small enough to be exact, and factors are odd so that products last.
      const bool is_float = std::floating_point<T>;
      std::vector<T> factors = between<T>(random, size, -1, is_float ? 0 : 50);
      for (T& factor : factors) factor = static_cast<T>(2 * factor + 1);
      expect_scan(kProd, factors, series);
      expect_scan(kSum, is_float ? between<T>(random, size, -9, 9) : anything<T>(random, size),
                  series);
      expect_scan(kMin, anything<T>(random, size, series.shape[1] / 8), series);
      expect_scan(kMax, anything<T>(random, size, series.shape[1] / 8), series);
    }
  });
}

TEST(ScanTest, BoolsStayTrueOnceOneIs) {
  const Array places = arange(20'000);
  EXPECT_THAT(prim::scan(kSum, on_gpu(places == 12'345), 0).to(Device::cpu()),
              IsArray(places >= 12'345));
}

TEST(ScanTest, SumOfNegativeZerosIsNegative) {
  const Array zeros = full({9001}, -0.0, float32);
  EXPECT_THAT(prim::scan(kSum, on_gpu(zeros), 0).to(Device::cpu()), HasBitsOf(zeros));
}

TEST(ScanTest, LongFloatSumsStayAccurate) {
  const std::vector<float> values(300'000, 0.1F);
  std::vector<double> sums(values.begin(), values.end());
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  EXPECT_THAT(prim::scan(kSum, on_gpu(array(values)), 0).to(Device::cpu()),
              IsCloseTo(array(sums, float32)));
}

TEST(ScanTest, AnotherSizeCompilesNothing) {
  const auto scan = [](const Shape& shape, int axis) {
    const Array x = on_gpu(ones(shape, int16));
    return compilations_of([&] { eval(prim::scan(kMax, x * x, axis)); });
  };
  EXPECT_GT(scan({5}, 0), 0);
  EXPECT_EQ(scan({100'000}, 0), 0);
  EXPECT_EQ(scan({3, 700, 70}, 1), 0);
}

template <class T>
void expect_compress(Random& random, const Shape& shape, int percent, Form form = Form::kPlain) {
  const std::vector<T> values = anything<T>(random, element_count(shape));
  const std::vector<int32_t> draws = between<int32_t>(random, element_count(shape), 0, 99);
  std::vector<T> kept;
  for (size_t i = 0; i < values.size(); ++i) {
    if (draws[i] < percent) kept.push_back(values[i]);
  }
  const Array mask = on_gpu(shaped(draws, shape) < percent);
  EXPECT_THAT(prim::compress(on_gpu(shaped(values, shape), form), mask).to(Device::cpu()),
              HasBitsOf(shaped(kept, {kept.size()})))
      << percent << "% of " << shape;
}

TEST(CompressTest, KeepsValuesInOrderAtAnyDensity) {
  Random random(4);
  for (const int64_t size : {1, 3, 31, 32, 33, 4095, 4097, 8193, 300'001}) {
    for (const int percent : {0, 2, 50, 100}) expect_compress<float>(random, {size}, percent);
  }
}

TEST(CompressTest, TakesAnyWidthAndOperand) {
  Random random(5);
  for_each_type<int8_t, uint16_t, int64_t>([&]<class T>() {
    for (const Form form : kForms) expect_compress<T>(random, {13, 11, 7}, 60, form);
  });
}

TEST(CompressTest, MaskMayStartWithinAWord) {
  const Array places = arange(100);
  const Array mask = prim::slice_axis(on_gpu(places % 3 == 0), 0, 1, 71);
  EXPECT_THAT(prim::nonzero(mask)[0].to(Device::cpu()), IsArray(arange(2, 70, 3, int64)));
}

TEST(CompressTest, AnotherSizeCompilesNothing) {
  const auto compress = [](int64_t size) {
    const Array x = on_gpu(ones({size}, uint32));
    const Array mask = on_gpu(ones({size}, bool_));
    return compilations_of([&] { eval(prim::compress(x, mask)); });
  };
  EXPECT_GT(compress(5), 0);
  EXPECT_EQ(compress(300'000), 0);
}

}  // namespace
}  // namespace weft::testing
