#include "weft/array/print/floats.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "weft/array/print/decimal.h"

namespace weft::detail {
namespace {

// Positional notation serves from here up to the first power of ten whose digits the dtype cannot
// all vouch for. Inside an array it ends at kLargestInArray in any case.
constexpr double kSmallest = 1e-4;
constexpr double kLargestInArray = 1e8;
constexpr double kWidestRatio = 1e3;

double positional_limit(DType dtype) {
  if (dtype == bfloat16) return 1e2;
  if (dtype == float16) return 1e3;
  return dtype == float32 ? 1e6 : 1e16;
}

std::string non_finite(double value) {
  if (std::isnan(value)) return "nan";
  return value < 0 ? "-inf" : "inf";
}

const char* sign_of(double value) { return std::signbit(value) ? "-" : ""; }

// NumPy does this arithmetic in the array's dtype, which decides the borderline cases.
bool needs_exponents(std::span<const double> finite, DType dtype, bool suppress_small) {
  double least = std::numeric_limits<double>::infinity();
  double most = 0;
  for (const double value : finite) {
    if (value != 0) least = std::min(least, std::abs(value));
    most = std::max(most, std::abs(value));
  }
  if (most >= std::min(positional_limit(dtype), kLargestInArray)) return true;
  return !suppress_small &&
         (least < round_to(dtype, kSmallest) || round_to(dtype, most / least) > kWidestRatio);
}

// Each function below returns the text of finite values, such that the points line up when the
// texts are aligned on the right.

std::vector<std::string> positional(std::span<const double> finite, DType dtype,
                                    int64_t precision) {
  std::vector<Decimal::Parts> numbers;
  size_t places = 0;
  for (const double value : finite) {
    Decimal decimal = Decimal::shortest(std::abs(value), dtype);
    if (decimal.places() > precision) {
      decimal = Decimal::with_places(std::abs(value), static_cast<int>(precision));
    }
    places = std::max(places, numbers.emplace_back(decimal.positional()).fraction.size());
  }
  std::vector<std::string> texts;
  texts.reserve(finite.size());
  for (size_t i = 0; i < finite.size(); ++i) {
    texts.push_back(fmt::format("{}{}.{:<{}}", sign_of(finite[i]), numbers[i].whole,
                                numbers[i].fraction, places));
  }
  return texts;
}

std::vector<std::string> scientific(std::span<const double> finite, DType dtype,
                                    int64_t precision) {
  int digits = 1;
  int exponent_digits = 2;
  for (const double value : finite) {
    Decimal decimal = Decimal::shortest(std::abs(value), dtype);
    if (decimal.digits() - 1 > precision) {
      decimal = Decimal::with_digits(std::abs(value), dtype, static_cast<int>(precision) + 1);
    }
    digits = std::max(digits, decimal.digits());
    if (std::abs(decimal.scientific().exponent) >= 100) exponent_digits = 3;
  }
  // A value that needs fewer digits than the others gets more true ones, not zeros.
  std::vector<std::string> texts;
  texts.reserve(finite.size());
  for (const double value : finite) {
    const auto [whole, fraction, exponent] =
        Decimal::with_digits(std::abs(value), dtype, digits).scientific();
    texts.push_back(fmt::format("{}{}.{:0<{}}e{:+0{}}", sign_of(value), whole, fraction, digits - 1,
                                exponent, exponent_digits + 1));
  }
  return texts;
}

}  // namespace

std::string format_float(double value, DType dtype) {
  if (!std::isfinite(value)) return non_finite(value);
  const double magnitude = std::abs(value);
  const Decimal decimal = Decimal::shortest(magnitude, dtype);
  if (magnitude == 0 || (magnitude >= kSmallest && magnitude < positional_limit(dtype))) {
    const Decimal::Parts parts = decimal.positional();
    return fmt::format("{}{}.{:0<1}", sign_of(value), parts.whole, parts.fraction);
  }
  const auto [whole, fraction, exponent] = decimal.scientific();
  return fmt::format("{}{}{}{}e{:+03}", sign_of(value), whole, fraction.empty() ? "" : ".",
                     fraction, exponent);
}

std::vector<std::string> format_floats(std::span<const double> values, DType dtype,
                                       int64_t precision, bool suppress_small) {
  std::vector<double> finite(values.begin(), values.end());
  std::erase_if(finite, [](double value) { return !std::isfinite(value); });
  const auto notation = needs_exponents(finite, dtype, suppress_small) ? scientific : positional;
  std::vector<std::string> finite_texts = notation(finite, dtype, precision);

  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (auto next = finite_texts.begin(); const double value : values) {
    texts.push_back(std::isfinite(value) ? std::move(*next++) : non_finite(value));
  }
  return texts;
}

}  // namespace weft::detail
