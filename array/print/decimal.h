#pragma once

#include <cstdint>
#include <string>

#include "weft/array/types/dtype.h"

// The decimal digits of a float. Every `magnitude` here is a finite, non-negative value of `dtype`.
namespace weft::detail {

// significand * 10^exponent, without trailing zeros in the significand.
class Decimal {
 public:
  Decimal(uint64_t significand, int exponent);

  // The fewest digits that read back as `magnitude`, and of those the nearest.
  static Decimal shortest(double magnitude, DType dtype);
  // `magnitude` to `count` significant digits, from 1 to 17. Reading back matters more than being
  // nearest.
  static Decimal with_digits(double magnitude, DType dtype, int count);
  // `magnitude` to `places` after the point, which must leave at most 17 digits.
  static Decimal with_places(double magnitude, int places);

  int digits() const;
  int places() const { return exponent_ < 0 ? -exponent_ : 0; }

  // 12.5 is {"12", "5", 0} in positional notation, and {"1", "25", 1} in scientific.
  struct Parts {
    std::string whole;
    std::string fraction;
    int exponent = 0;
  };
  Parts positional() const;
  Parts scientific() const;

 private:
  bool reads_back_as(double magnitude, DType dtype) const;

  uint64_t significand_;
  int exponent_;
};

// The nearest value of a float dtype.
double round_to(DType dtype, double value);

}  // namespace weft::detail
