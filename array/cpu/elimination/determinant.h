#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "weft/array/ir/primitive.h"

namespace weft::detail::cpu {

// Writes the result of kDeterminant or kLogDeterminant, from `n` pivots that lie `stride` apart.
template <class T>
void write_determinant(Eliminate::Method method, const T* pivots, int64_t stride, int64_t n,
                       T* result) {
  // The product is fraction * 2^exponent, so it overflows only if the determinant does.
  double fraction = 1;
  int exponent = 0;
  const auto reduced = [&](double x) {
    int taken = 0;
    if (std::isfinite(x)) x = std::frexp(x, &taken);
    exponent += taken;
    return x;
  };
  for (int64_t k = 0; k < n && fraction != 0; ++k) {
    const double pivot = pivots[k * stride];
    if (std::isnormal(fraction * pivot)) {
      fraction *= pivot;
    } else {
      fraction = pivot == 0 ? 0 : reduced(fraction) * reduced(pivot);
    }
  }
  if (method == Eliminate::Method::kDeterminant) {
    result[0] = static_cast<T>(exponent == 0 ? fraction : std::ldexp(fraction, exponent));
    return;
  }
  if (exponent != 0) fraction = reduced(fraction);
  result[0] = fraction == 0 ? 0 : fraction < 0 ? -1 : 1;
  result[1] = static_cast<T>(std::log(std::abs(fraction)) + exponent * std::numbers::ln2);
}

}  // namespace weft::detail::cpu
