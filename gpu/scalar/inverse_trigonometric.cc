// asin, acos, atan and atan2.

#include <numbers>

#include "weft/gpu/scalar/arithmetic.h"
#include "weft/gpu/scalar/elementary.h"
#include "weft/gpu/scalar/float_bits.h"

namespace weft::detail::gpu::scalar {
namespace {

using std::numbers::pi;

// The direction of the point (x, y >= 0), given its angle with the nearer axis, which is the y axis
// if `is_steep`.
Value direction(Value x, Value is_steep, Value angle) {
  const Value is_left = has_sign_bit(x);
  return select(is_steep, pi / 2 - negate_if(is_left, angle), select(is_left, pi - angle, angle));
}

// asin(|x|) if `is_central`, which is when |x| < 1/2, and else acos(|x|). The second is
// 2 asin(sqrt((1 - |x|) / 2)), so one short series serves both.
Value asin_or_acos(Value x, Value is_central) {
  const Value z = select(is_central, x * x, multiply_add(absolute(x), -0.5, 0.5));
  const Value leading = select(is_central, absolute(x), select(is_zero(z), 0, root(z) * 2));
  return multiply_add(leading * z, polynomial(z, series::kAsinSeries), leading);
}

Value if_within_one(Value x, Value result) {
  return select(is_between(x, 0, 1), result, not_a_number(x));
}

// For 0 <= t <= 1.
Value atan_reduced(Value t) {
  const Value z = t * t;
  return multiply_add(t * z, polynomial(z, series::kAtanSeries), t);
}

}  // namespace

Value asin(Value x) {
  const Value is_central = is_below(x, 0.5);
  const Value angle = asin_or_acos(x, is_central);
  return unless_tiny(x, if_within_one(x, copy_sign(select(is_central, angle, pi / 2 - angle), x)));
}

Value acos(Value x) {
  const Value is_central = is_below(x, 0.5);
  return if_within_one(x, direction(x, is_central, asin_or_acos(x, is_central)));
}

Value atan(Value x) {
  const Value a = absolute(clamp(x, 0x1p60));
  const Value is_shallow = is_below(x, 1);
  const Value angle = atan_reduced(select(is_shallow, a, quotient(1, a)));
  return unless_tiny(x, copy_sign(select(is_shallow, angle, pi / 2 - angle), x));
}

Value atan2(Value y, Value x) {
  const Value is_steep = size_bits(y) > size_bits(x);
  const Value larger = select(is_steep, y, x);
  const Value smaller = select(is_steep, x, y);
  const Scaled top = decompose(smaller);
  const Scaled bottom = decompose(larger);
  const Value octaves = greater(top.exponent - bottom.exponent, -3 * exponent_bias(x) / 2);
  const Value t = scale(quotient(top.value, bottom.value), octaves);
  // Two infinities decompose alike, and so give pi / 4.
  const Value is_on_axis = is_zero(smaller) || (is_finite(smaller) && !is_finite(larger));
  const Value angle = select(is_on_axis, 0, atan_reduced(t));
  return keep_nan(larger, copy_sign(direction(x, is_steep, angle), y));
}

}  // namespace weft::detail::gpu::scalar
