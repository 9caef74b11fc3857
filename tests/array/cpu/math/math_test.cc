#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <limits>
#include <map>
#include <numbers>
#include <random>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

#include "weft/tests/array/cpu/math/kernels.h"
#include "weft/tests/support/data.h"

namespace weft::detail::cpu {
namespace {

constexpr double kMaxUlp = 4;

using Reference = long double (*)(long double, long double);

const std::map<std::string, Reference>& references() {
#define WEFT_UNARY_LIBM(name) {#name, [](long double a, long double) { return std::name(a); }},
#define WEFT_BINARY_LIBM(name) \
  {#name, [](long double a, long double b) { return std::name(a, b); }},
  static const std::map<std::string, Reference> table = [] {
    std::map<std::string, Reference> libm = {
        WEFT_FOR_EACH_MATH_FUNCTION(WEFT_UNARY_LIBM, WEFT_BINARY_LIBM)};
    // Emscripten's gives a number for a large negative argument, where C asks for NaN.
    libm["acosh"] = [](long double a, long double) {
      return a < 1 ? std::nanl("") : std::acosh(a);
    };
    return libm;
  }();
  return table;
}

template <class T>
using Limits = std::numeric_limits<T>;

template <class T>
using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;

// Operands of a function, and the results wanted.
template <class T>
struct Cases {
  void add(long double first, long double second, long double result = 0) {
    a.push_back(static_cast<T>(first));
    b.push_back(static_cast<T>(second));
    wanted.push_back(result);
  }

  std::vector<T> a;
  std::vector<T> b;
  std::vector<long double> wanted;
};

template <class T>
std::vector<T> run(MathKernel<T> kernel, std::vector<T> a, std::vector<T> b) {
  const size_t count = a.size();
  a.resize((count + kKernelStep - 1) / kKernelStep * kKernelStep);
  b.resize(a.size());
  std::vector<T> out(a.size());
  kernel(a.data(), b.data(), out.data(), out.size());
  out.resize(count);
  return out;
}

template <class T>
bool identical(T a, T b) {
  return std::isnan(a) ? std::isnan(b) : std::bit_cast<Bits<T>>(a) == std::bit_cast<Bits<T>>(b);
}

// Infinite unless signs agree, and NaN, infinities and true zeros are matched exactly.
template <class T>
double ulp_error(T got, long double wanted) {
  const auto rounded = static_cast<T>(wanted);
  if (!std::isfinite(rounded) || !std::isfinite(got) || wanted == 0 ||
      std::signbit(got) != std::signbit(rounded)) {
    return identical(got, rounded) ? 0 : Limits<double>::infinity();
  }
  const int exponent = std::max(std::ilogb(wanted), Limits<T>::min_exponent - 1);
  return static_cast<double>(std::ldexp(std::abs(got - wanted), Limits<T>::digits - 1 - exponent));
}

template <class T>
void expect_within(double max_ulp, const std::string& function, const Cases<T>& cases) {
  ASSERT_FALSE(cases.a.empty()) << function;
  for (const auto& [target, kernels] : math_kernels_by_target<T>()) {
    const std::vector<T> got = run(kernels.at(function), cases.a, cases.b);
    std::vector<double> errors(got.size());
    std::ranges::transform(got, cases.wanted, errors.begin(), ulp_error<T>);
    const auto worst = static_cast<size_t>(std::ranges::max_element(errors) - errors.begin());
    EXPECT_LE(errors[worst], max_ulp)
        << target << ": " << function << " of " << cases.a[worst] << " (and " << cases.b[worst]
        << ") gave " << got[worst] << ", not " << cases.wanted[worst];
  }
}

template <class T>
Cases<T> answered_by(Reference reference, Cases<T> cases) {
  std::ranges::transform(cases.a, cases.b, cases.wanted.begin(), reference);
  return cases;
}

// Every pair of the values that C's rules single out, and of the ends of each range.
template <class T>
Cases<T> special_cases() {
  using L = Limits<T>;
  const T last_odd = 2 / L::epsilon() - 1;
  std::vector<T> values = {0,
                           L::denorm_min(),
                           L::min(),
                           0.5,
                           1 - L::epsilon() / 2,
                           1,
                           1 + L::epsilon(),
                           2,
                           2.5,
                           3,
                           1000,
                           last_odd / 2,
                           last_odd,
                           last_odd + 1,
                           L::max(),
                           L::infinity(),
                           L::quiet_NaN()};
  for (const T value : std::vector(values)) values.push_back(-value);
  Cases<T> cases;
  for (const T a : values) {
    for (const T b : values) cases.add(a, b);
  }
  return cases;
}

// Random operands: all magnitudes, ordinary ones, and those near where some function is delicate.
template <class T>
Cases<T> sweep() {
  using L = Limits<T>;
  std::mt19937_64 random(1);
  const auto uniform = [&](long double low, long double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  const auto any_bits = [&] { return std::bit_cast<T>(static_cast<Bits<T>>(random())); };
  const auto magnitude = [&](int low, int high) {
    return std::copysign(std::exp2(uniform(low, high)), uniform(-1, 1));
  };
  const long double log_max = std::log(static_cast<long double>(L::max()));
  const long double log_min = std::log(static_cast<long double>(L::denorm_min()));

  Cases<T> cases;
  for (int i = 0; i < 3000; ++i) {
    cases.add(any_bits(), any_bits());
    cases.add(uniform(-1, 1), uniform(-1, 1));
    cases.add(uniform(-8, 8), std::round(uniform(-30, 30)));
    cases.add(uniform(1.5L * log_min, 1.5L * log_max), uniform(-10, 10));
    cases.add(magnitude(-30, 60), magnitude(-30, 60));
    cases.add(magnitude(-L::digits, 2) * L::min(), magnitude(-L::digits, 2) * L::min());
    cases.add(magnitude(-2, 0) * L::max(), magnitude(-2, 0) * L::max());
    cases.add(magnitude(0, 0) + magnitude(-L::digits, 0), magnitude(0, L::digits));
    cases.add(std::round(magnitude(0, 42)) * std::numbers::pi_v<long double> / 2, 1);
    cases.add(log_max + magnitude(-20, 0), 1);
    cases.add(log_min + uniform(-2, 40), 1);
    // Powers whose results span the whole range, where an error in the logarithm counts most.
    for (const long double base : {uniform(0.5, 2), std::exp(uniform(log_min, log_max))}) {
      cases.add(base, uniform(log_min - 1, log_max + 1) / std::log(base));
    }
  }
  return cases;
}

template <class T>
class VectorMathTest : public ::testing::Test {};

using LaneTypes = ::testing::Types<float, double>;
TYPED_TEST_SUITE(VectorMathTest, LaneTypes);

TYPED_TEST(VectorMathTest, StaysWithinFourUlpOfLibm) {
  const auto cases = sweep<TypeParam>();
  for (const auto& [function, reference] : references()) {
    expect_within(kMaxUlp, function, answered_by(reference, cases));
  }
}

TYPED_TEST(VectorMathTest, TreatsSpecialValuesAsCDoes) {
  const auto cases = special_cases<TypeParam>();
  for (const auto& [function, reference] : references()) {
    expect_within(kMaxUlp, function, answered_by(reference, cases));
  }
}

TYPED_TEST(VectorMathTest, RoundsCorrectlyAtZeroAndInfinity) {
  constexpr auto kInfinity = Limits<long double>::infinity();
  Cases<TypeParam> cases;
  for (const long double a : {0.0L, -0.0L, kInfinity, -kInfinity}) {
    for (const long double b : {0.0L, -0.0L, 1.0L, -1.0L, kInfinity, -kInfinity}) cases.add(a, b);
  }
  for (const auto& [function, reference] : references()) {
    expect_within(0.5, function, answered_by(reference, cases));
  }
}

TYPED_TEST(VectorMathTest, RepresentableResultsAreExact) {
  using L = Limits<TypeParam>;
  const long double integer_limit = 2 / L::epsilon();
  std::map<std::string, Cases<TypeParam>> exact;
  for (int n = L::min_exponent - L::digits; n < L::max_exponent; ++n) {
    const long double power = std::ldexp(1.0L, n);
    exact["exp2"].add(n, 0, power);
    exact["log2"].add(power, 0, n);
    exact["pow"].add(2, n, power);
  }
  for (int n = 0; std::pow(5.0L, n) < integer_limit; ++n) {
    exact["log10"].add(std::pow(10.0L, n), 0, n);
    exact["pow"].add(10, n, std::pow(10.0L, n));
  }
  for (int64_t k = 2; k < 4000; ++k) {
    for (int n = 1; std::pow(static_cast<long double>(k), n) < integer_limit; ++n) {
      const long double power = std::pow(static_cast<long double>(-k), n);
      exact["pow"].add(-k, n, power);
      if (n == 2) exact["pow"].add(power, 0.5, k);
      if (n == 3) exact["cbrt"].add(power, 0, -k);
    }
  }
  for (int k = 1; k < 800; ++k) exact["hypot"].add(3 * k, 4 * k, 5 * k);
  for (const TypeParam x : sweep<TypeParam>().a) {
    exact["pow"].add(x, 0, 1);
    exact["pow"].add(x, 1, x);
    exact["hypot"].add(x, 0, std::abs(x));
  }
  for (const auto& [function, cases] : exact) expect_within(0, function, cases);
}

TYPED_TEST(VectorMathTest, BoundedFunctionsNeverExceedOne) {
  const auto cases = sweep<TypeParam>();
  for (const auto& [target, kernels] : math_kernels_by_target<TypeParam>()) {
    for (const char* function : {"sin", "cos", "tanh", "erf"}) {
      const auto got = run(kernels.at(function), cases.a, cases.b);
      EXPECT_TRUE(std::ranges::none_of(got, [](TypeParam y) { return std::abs(y) > 1; }))
          << target << ": " << function;
    }
  }
}

TYPED_TEST(VectorMathTest, ALaneDoesNotDependOnItsNeighbours) {
  const auto mixed = sweep<TypeParam>();
  for (const auto& [target, kernels] : math_kernels_by_target<TypeParam>()) {
    for (const auto& [function, kernel] : kernels) {
      const auto got = run(kernel, mixed.a, mixed.b);
      for (size_t i = 0; i < 1000; ++i) {
        const auto alone =
            run(kernel, std::vector(kKernelStep, mixed.a[i]), std::vector(kKernelStep, mixed.b[i]));
        ASSERT_TRUE(identical(alone[0], got[i]))
            << target << ": " << function << " of " << mixed.a[i];
      }
    }
  }
}

// On every target that the processor has. AVX-512 must also give the bits of AVX2.
TYPED_TEST(VectorMathTest, NeitherLaneNorVectorWidthChangesABit) {
  const auto targets = math_kernels_by_target<TypeParam>();
  const auto reversed = [](std::vector<TypeParam> values) {
    std::ranges::reverse(values);
    return values;
  };
  for (const auto& cases : {sweep<TypeParam>(), special_cases<TypeParam>()}) {
    for (const auto& [target, kernels] : targets) {
      const auto& model = target == "AVX3" ? targets.at("AVX2") : kernels;
      for (const auto& [function, kernel] : kernels) {
        EXPECT_TRUE(std::ranges::equal(reversed(run(kernel, reversed(cases.a), reversed(cases.b))),
                                       run(model.at(function), cases.a, cases.b),
                                       identical<TypeParam>))
            << function << " on " << target;
      }
    }
  }
}

// Reads the rows for T, each "dtype,input bits,result bits,tolerance".
template <class T>
Cases<T> read_validation_set(const std::filesystem::path& path) {
  const auto from_hex = [](const std::string& text) {
    return std::bit_cast<T>(static_cast<Bits<T>>(std::stoull(text, nullptr, 16)));
  };
  const std::string wanted_dtype = "np.float" + std::to_string(8 * sizeof(T));
  Cases<T> cases;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::ranges::replace(line, ',', ' ');
    std::string dtype;
    std::string input;
    std::string result;
    std::istringstream(line) >> dtype >> input >> result;
    if (dtype == wanted_dtype) cases.add(from_hex(input), 0, from_hex(result));
  }
  return cases;
}

TYPED_TEST(VectorMathTest, AgreesWithNumPysValidationSets) {
  const auto folder = weft::testing::data_file("umath");
  if (!folder) GTEST_SKIP() << "WEFT_DATA has no umath folder.";
  size_t rows = 0;
  for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
    const std::string stem = entry.path().stem().string();
    std::string function = stem.substr(stem.rfind('-') + 1);
    if (function.starts_with("arc")) function.replace(0, 3, "a");
    const auto cases = read_validation_set<TypeParam>(entry.path());
    expect_within(kMaxUlp, function, cases);
    rows += cases.a.size();
  }
  EXPECT_EQ(rows, sizeof(TypeParam) == 4 ? 13'181U : 13'429U);
}

}  // namespace
}  // namespace weft::detail::cpu
