#pragma once

#include <cstdint>

#include "weft/array/handle.h"
#include "weft/array/types/scalar.h"

namespace weft::detail {

// What a summary says about an array's values.
struct Statistics {
  // The next four describe the finite values alone, and need at least one; `deviation` needs two.
  int64_t finite_count = 0;
  Scalar min = 0;
  Scalar max = 0;
  double mean = 0;
  double deviation = 0;  // Divides by `finite_count - 1`.

  bool has_positive_infinity = false;
  bool has_negative_infinity = false;
  bool has_nan = false;
};

// Computes a non-empty array if it is deferred, and records nothing in any trace. It reads the data
// once, or twice if values are not finite, extreme, or unlike the first few. It works where the
// array lies, and copies it only from a device that has no float64.
Statistics statistics_of(const Array& array);

}  // namespace weft::detail
