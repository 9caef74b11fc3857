#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "weft/array/cpu/runtime/simd_target.h"
#include "weft/ops/math/arithmetic.h"
#include "weft/ops/math/exponential.h"
#include "weft/ops/math/trigonometric.h"
#include "weft/tests/support/data.h"

namespace weft {
namespace {

constexpr std::pair<const char*, Array (*)(const ArrayLike&)> kFunctions[] = {
    {"arccos", arccos}, {"arccosh", arccosh}, {"arcsin", arcsin}, {"arcsinh", arcsinh},
    {"arctan", arctan}, {"arctanh", arctanh}, {"cbrt", cbrt},     {"cos", cos},
    {"cosh", cosh},     {"exp", exp},         {"exp2", exp2},     {"expm1", expm1},
    {"log", log},       {"log10", log10},     {"log1p", log1p},   {"log2", log2},
    {"sin", sin},       {"sinh", sinh},       {"tan", tan},       {"tanh", tanh},
};

template <class T>
using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;

// The inputs and results of the rows for T, each "dtype,input bits,result bits,tolerance".
template <class T>
std::pair<std::vector<T>, std::vector<T>> read_rows(const std::filesystem::path& path) {
  std::vector<T> inputs;
  std::vector<T> results;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::ranges::replace(line, ',', ' ');
    std::string dtype;
    Bits<T> input = 0;
    Bits<T> result = 0;
    std::istringstream(line) >> dtype >> std::hex >> input >> result;
    if (dtype != (sizeof(T) == 4 ? "np.float32" : "np.float64")) continue;
    inputs.push_back(std::bit_cast<T>(input));
    results.push_back(std::bit_cast<T>(result));
  }
  return {inputs, results};
}

// Floats of one sign are ordered as their bits are. An infinity must be matched exactly.
template <class T>
bool within_four_ulp(T actual, T expected) {
  if (std::isnan(expected)) return std::isnan(actual);
  if (!std::isfinite(actual) || !std::isfinite(expected)) return actual == expected;
  const auto a = std::bit_cast<Bits<T>>(actual);
  const auto b = std::bit_cast<Bits<T>>(expected);
  return std::max(a, b) - std::min(a, b) <= 4;
}

template <class T>
size_t check_rows(const std::filesystem::path& folder) {
  size_t rows = 0;
  for (const auto& [name, function] : kFunctions) {
    const auto [inputs, expected] =
        read_rows<T>(folder / ("umath-validation-set-" + std::string(name) + ".csv"));
    const std::vector<T> actual = function(inputs).template to_vector<T>();
    for (size_t i = 0; i < inputs.size(); ++i, ++rows) {
      EXPECT_PRED2(within_four_ulp<T>, actual[i], expected[i]) << name << " of " << inputs[i];
    }
  }
  return rows;
}

TEST(ElementaryFunctionsTest, AreWithinFourUlpOfNumPysValidationSets) {
  const auto folder = testing::data_file("umath");
  if (!folder) GTEST_SKIP() << "WEFT_DATA has no umath folder.";
  std::cout << "On " << detail::cpu::simd_target_name() << '\n';
  EXPECT_EQ(check_rows<float>(*folder) + check_rows<double>(*folder), 26'610U);
}

}  // namespace
}  // namespace weft
