#include "weft/array/print/decimal.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "weft/array/types/element.h"

namespace weft::detail {
namespace {

// Enough to tell apart any two half floats.
constexpr int kMaxHalfDigits = 5;

uint64_t digits_of(std::string_view text) {
  uint64_t number = 0;
  for (const char c : text) {
    if (c != '.') number = 10 * number + (c - '0');
  }
  return number;
}

struct Digits {
  uint64_t significand;
  int exponent;
};

// The text comes from fmt. With std::to_chars, its tables would be a tenth of a page's download.
Digits parse(std::string_view text) {
  const size_t mark = std::min(text.find('e'), text.size());
  const int places = static_cast<int>(mark - std::min(text.find('.'), mark - 1)) - 1;
  int power = 0;
  if (mark < text.size()) {
    power = static_cast<int>(digits_of(text.substr(mark + 2))) * (text[mark + 1] == '-' ? -1 : 1);
  }
  return {digits_of(text.substr(0, mark)), power - places};
}

}  // namespace

double round_to(DType dtype, double value) {
  return with_element_type(dtype, [&]<class T>() { return convert<double>(convert<T>(value)); });
}

Decimal::Decimal(uint64_t significand, int exponent)
    : significand_(significand), exponent_(significand == 0 ? 0 : exponent) {
  for (; significand_ != 0 && significand_ % 10 == 0; significand_ /= 10) ++exponent_;
}

Decimal Decimal::shortest(double magnitude, DType dtype) {
  if (!is_half(dtype)) {
    const auto [significand, exponent] =
        parse(dtype == float32 ? fmt::to_string(static_cast<float>(magnitude))
                               : fmt::to_string(magnitude));
    return {significand, exponent};
  }
  // fmt has no half floats, so their length is found by bisection.
  int too_few = 0;
  int enough = kMaxHalfDigits;
  while (enough - too_few > 1) {
    const int count = (too_few + enough) / 2;
    (with_digits(magnitude, dtype, count).reads_back_as(magnitude, dtype) ? enough : too_few) =
        count;
  }
  return with_digits(magnitude, dtype, enough);
}

Decimal Decimal::with_digits(double magnitude, DType dtype, int count) {
  const auto [significand, exponent] = parse(fmt::format("{:.{}e}", magnitude, count - 1));
  // Floats lie twice as far apart above a power of two as below it, so there the farther decimal
  // may read back when the nearer does not.
  const Decimal nearest(significand, exponent);
  const Decimal above(significand + 1, exponent);
  return nearest.reads_back_as(magnitude, dtype) || !above.reads_back_as(magnitude, dtype) ? nearest
                                                                                           : above;
}

Decimal Decimal::with_places(double magnitude, int places) {
  return {digits_of(fmt::format("{:.{}f}", magnitude, places)), -places};
}

int Decimal::digits() const { return static_cast<int>(fmt::format_int(significand_).size()); }

Decimal::Parts Decimal::positional() const {
  const fmt::format_int formatted(significand_);
  const std::string_view text(formatted.data(), formatted.size());
  const int whole = static_cast<int>(text.size()) + exponent_;
  if (exponent_ >= 0) return {std::string(text).append(exponent_, '0'), ""};
  if (whole <= 0) return {"0", std::string(-whole, '0').append(text)};
  return {std::string(text.substr(0, whole)), std::string(text.substr(whole))};
}

Decimal::Parts Decimal::scientific() const {
  const std::string text = fmt::to_string(significand_);
  return {text.substr(0, 1), text.substr(1), exponent_ + digits() - 1};
}

bool Decimal::reads_back_as(double magnitude, DType dtype) const {
  // The text has no point, so the locale cannot change how it reads. A float32 read by way of a
  // double could be rounded twice; the few digits of a half never lie that close to a tie.
  const std::string text = fmt::format("{}e{}", significand_, exponent_);
  if (dtype == float32) return std::strtof(text.c_str(), nullptr) == magnitude;
  return round_to(dtype, std::strtod(text.c_str(), nullptr)) == magnitude;
}

}  // namespace weft::detail
