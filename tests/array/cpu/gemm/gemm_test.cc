#include "weft/array/cpu/gemm/gemm.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <ostream>
#include <random>
#include <type_traits>
#include <utility>
#include <vector>

#include "hwy/targets.h"
#include "weft/array/base/function_ref.h"

namespace weft::detail::cpu {
namespace {

struct Extents {
  int64_t m, n, k;
  int64_t batch = 1;
};

std::ostream& operator<<(std::ostream& out, const Extents& e) {
  return out << "m " << e.m << ", n " << e.n << ", k " << e.k << ", batch " << e.batch;
}

// Shapes on each side of every blocking, and then seeded ones.
std::vector<Extents> shapes() {
  std::vector<Extents> all = {{0, 3, 4},      {3, 0, 4},      {3, 4, 0, 2},    {3, 4, 5, 0},
                              {1, 1, 1},      {3, 3, 3, 400}, {32, 32, 32, 9}, {64, 64, 64},
                              {53, 67, 257},  {7, 1100, 19},  {50, 10, 530},   {301, 2, 3},
                              {1, 700, 15},   {700, 1, 15},   {1, 1, 16},      {1, 1, 20000},
                              {1, 2100, 170}, {37, 1, 4097},  {1, 5, 12500, 2}};
  std::mt19937 random(1);
  const auto up_to = [&](int64_t most) { return 1 + static_cast<int64_t>(random()) % most; };
  for (int i = 0; i < 20; ++i) {
    all.push_back({up_to(9), up_to(5), up_to(5), up_to(3)});
    all.push_back({up_to(20), up_to(140), up_to(70), up_to(3)});
    all.push_back({1, up_to(70), up_to(400), up_to(2)});
  }
  return all;
}

enum class Layout { kRows, kColumns, kWideRows, kWideColumns, kReversedWithGaps };
constexpr Layout kLayouts[] = {Layout::kRows, Layout::kColumns, Layout::kWideRows,
                               Layout::kWideColumns, Layout::kReversedWithGaps};

// What a gap between elements, or a result not yet written, holds.
template <class T>
constexpr T kPoison = std::is_integral_v<T> ? T{12345} : std::numeric_limits<T>::quiet_NaN();

// A batch of row-major matrices, stored anew in a layout. Each ends where its allocation does.
template <class T>
class Stored {
 public:
  Stored(const std::vector<T>& values, int64_t batch, int64_t rows, int64_t columns,
         Layout layout) {
    const std::pair<int64_t, int64_t> strides[] = {
        {columns, 1}, {1, rows}, {columns + 150, 1}, {1, rows + 150}, {-2 * columns, -2}};
    const auto [row_stride, column_stride] = strides[static_cast<int>(layout)];
    const int64_t last = (rows - 1) * row_stride + (columns - 1) * column_stride;
    const T* next = values.data();
    for (int64_t index = 0; index < batch; ++index) {
      T* first = memory_.emplace_back(std::abs(last) + 1, kPoison<T>).data();
      if (last < 0) first -= last;
      matrices_.push_back({first, row_stride, column_stride});
      for (int64_t i = 0; i < rows * columns; ++i) {
        first[i / columns * row_stride + i % columns * column_stride] = *next++;
      }
    }
  }

  Matrix<T> operator[](int64_t index) const { return matrices_.at(static_cast<size_t>(index)); }

 private:
  std::vector<std::vector<T>> memory_;
  std::vector<Matrix<T>> matrices_;
};

template <class T>
std::vector<T> multiply(const Extents& e,
                        FunctionRef<std::pair<Matrix<T>, Matrix<T>>(int64_t)> operands,
                        int threads = 1) {
  std::vector<T> result(static_cast<size_t>(e.batch * e.m * e.n), kPoison<T>);
  gemm<T>({e.m, e.n, e.k, e.batch, operands, result.data()}, threads);
  return result;
}

template <class T>
struct Problem {
  explicit Problem(const Extents& extents)
      : e(extents), a(draw(e.batch * e.m * e.k, 2)), b(draw(e.batch * e.k * e.n, 3)) {}

  static std::vector<T> draw(int64_t count, unsigned seed) {
    std::mt19937_64 random(seed);
    std::vector<T> values(static_cast<size_t>(count));
    for (T& value : values) {
      if constexpr (std::is_integral_v<T>) {
        value = static_cast<T>(random());
      } else {
        value = std::uniform_real_distribution<T>(-1, 1)(random);
      }
    }
    return values;
  }

  std::vector<T> solve(Layout of_a = Layout::kRows, Layout of_b = Layout::kRows,
                       int threads = 1) const {
    const Stored<T> left(a, e.batch, e.m, e.k, of_a);
    const Stored<T> right(b, e.batch, e.k, e.n, of_b);
    return multiply<T>(e, [&](int64_t i) { return std::pair(left[i], right[i]); }, threads);
  }

  // Integers must be exact, and floats within a few roundings of the sum of the terms' magnitudes.
  testing::AssertionResult is_solved_by(const std::vector<T>& result) const {
    using Wide = std::conditional_t<std::is_integral_v<T>, T, long double>;
    for (int64_t at = 0; at < std::ssize(result); ++at) {
      const int64_t row = at / e.n * e.k;
      const int64_t column = at / (e.m * e.n) * e.k * e.n + at % e.n;
      Wide sum = 0;
      long double magnitude = 0;
      for (int64_t p = 0; p < e.k; ++p) {
        const Wide term = Wide{a[row + p]} * b[column + p * e.n];
        sum += term;
        magnitude += std::fabs(static_cast<long double>(term));
      }
      const long double got = result[static_cast<size_t>(at)];
      if (std::fabs(got - sum) <= 4 * std::numeric_limits<T>::epsilon() * magnitude) continue;
      return testing::AssertionFailure() << "element " << at << " is " << got << ", not " << sum;
    }
    return testing::AssertionSuccess();
  }

  Extents e;
  std::vector<T> a;
  std::vector<T> b;
};

template <class T>
bool same_bits(const std::vector<T>& x, const std::vector<T>& y) {
  return x.size() == y.size() &&
         (x.empty() || std::memcmp(x.data(), y.data(), x.size() * sizeof(T)) == 0);
}

class OnTarget {
 public:
  explicit OnTarget(int64_t target) { hwy::SetSupportedTargetsForTest(target); }
  OnTarget(const OnTarget&) = delete;
  OnTarget& operator=(const OnTarget&) = delete;
  ~OnTarget() { hwy::SetSupportedTargetsForTest(0); }
};

template <class T>
class GemmTest : public testing::Test {};
using Types = testing::Types<float, double, uint32_t, uint64_t>;
TYPED_TEST_SUITE(GemmTest, Types);

// On every target that the processor has. AVX-512 must also give the bits of AVX2.
TYPED_TEST(GemmTest, MatchesTheReferenceWithTheSameBitsInEveryLayout) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    const OnTarget on(target);
    for (const Extents& e : shapes()) {
      SCOPED_TRACE(testing::Message() << hwy::TargetName(target) << ": " << e);
      const Problem<TypeParam> problem(e);
      const auto result = problem.solve();
      ASSERT_TRUE(problem.is_solved_by(result));
      for (const Layout layout : kLayouts) {
        ASSERT_TRUE(same_bits(problem.solve(layout, Layout::kColumns), result));
        ASSERT_TRUE(same_bits(problem.solve(Layout::kRows, layout), result));
      }
      if (target != HWY_AVX3) continue;
      hwy::SetSupportedTargetsForTest(HWY_AVX2);
      ASSERT_TRUE(same_bits(problem.solve(), result)) << "AVX2 differs";
      hwy::SetSupportedTargetsForTest(target);
    }
  }
}

TYPED_TEST(GemmTest, ThreadsChangeNoBit) {
  for (const Extents& e : shapes()) {
    const Problem<TypeParam> problem(e);
    const auto result = problem.solve();
    for (const int threads : {2, 3, 16}) {
      ASSERT_TRUE(same_bits(problem.solve(Layout::kColumns, Layout::kRows, threads), result))
          << e << ", " << threads << " threads";
    }
  }
}

TEST(GemmTest, ZeroStridesAndARepeatedOperandActAsCopies) {
  for (const Extents& e : {Extents{20, 32, 300, 3}, {1, 40, 50, 3}, {40, 1, 50, 3}}) {
    Problem<float> problem(e);
    for (int64_t i = 0; i < std::ssize(problem.a); ++i) problem.a[i] = problem.a[i % e.k];
    for (int64_t i = 0; i < std::ssize(problem.b); ++i) problem.b[i] = problem.b[i % e.n];
    const auto broadcast = [&](int64_t) {
      return std::pair(Matrix<float>{problem.a.data(), 0, 1},
                       Matrix<float>{problem.b.data(), 0, 1});
    };
    EXPECT_TRUE(same_bits(multiply<float>(e, broadcast), problem.solve())) << e;
  }
}

TEST(GemmTest, UnderflowGivesTheSameZeroInEveryLayout) {
  for (const Extents& e : {Extents{1, 9, 17}, {1, 9, 32}, {7, 9, 17}}) {
    Problem<float> problem(e);
    problem.a.assign(problem.a.size(), -1e-30F);
    problem.b.assign(problem.b.size(), 1e-30F);
    EXPECT_TRUE(same_bits(problem.solve(Layout::kRows, Layout::kColumns), problem.solve())) << e;
  }
}

TEST(GemmTest, InfinityReachesOnlyItsOwnRow) {
  Problem<double> problem({7, 5, 21});
  problem.a[20] = std::numeric_limits<double>::infinity();
  const auto result = problem.solve();
  for (size_t i = 0; i < result.size(); ++i) {
    EXPECT_TRUE(i < 5 ? std::isinf(result[i]) : std::isfinite(result[i])) << i;
  }
}

TEST(GemmTest, LongDotProductStaysAccurate) {
  // A running float32 sum of these is wrong in the second digit.
  constexpr int64_t kLength = 30'000'000;
  const float tenth = 0.1F;
  const float one = 1;
  const auto result = multiply<float>({1, 1, kLength}, [&](int64_t) {
    return std::pair(Matrix<float>{&tenth, 0, 0}, Matrix<float>{&one, 0, 0});
  });
  EXPECT_NEAR(result[0] / (double{tenth} * kLength), 1, 5e-6);
}

}  // namespace
}  // namespace weft::detail::cpu
