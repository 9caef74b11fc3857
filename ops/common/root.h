#pragma once

#include "weft/array/host.h"
#include "weft/array/prim.h"

namespace weft::detail {

// The root of a sum of `powers` of magnitudes, as in a norm. For a positive `order` that has a kink
// at zero, where its gradient is 0 and its second derivative NaN.
inline Array root_of_powers(const Array& powers, double order) {
  const auto root = [&](const Array& x) {
    return order == 2 ? prim::map(ScalarOp::kSqrt, x) : prim::map(ScalarOp::kPower, x, 1 / order);
  };
  if (order < 0 || !is_float(powers.dtype()) || !is_tracked(powers)) return root(powers);
  // The power 1.5 has just those derivatives at zero. A constant would have a second one of 0, and
  // so would give the square of a norm a Hessian of zeros.
  const Array is_zero = powers == 0;
  return prim::select(is_zero, prim::map(ScalarOp::kPower, powers, 1.5), root(powers));
}

}  // namespace weft::detail
