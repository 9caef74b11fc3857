#pragma once

#include "weft/array/array.h"

namespace weft::detail {

// How a float dtype divides its bits. The exponent is stored with `bias()` added.
struct FloatFormat {
  explicit FloatFormat(DType dtype)
      : bits(8 * static_cast<int>(dtype.itemsize())),
        fraction_bits(dtype == float64   ? 52
                      : dtype == float32 ? 23
                      : dtype == float16 ? 10
                                         : 7) {}

  int exponent_bits() const { return bits - 1 - fraction_bits; }
  int bias() const { return (1 << (exponent_bits() - 1)) - 1; }
  DType unsigned_dtype() const { return integer_dtype(/*is_signed=*/false, bits / 8); }

  int bits;
  int fraction_bits;
};

}  // namespace weft::detail
