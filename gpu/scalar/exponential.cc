// The functions that are made from e^x.

#include <limits>
#include <numbers>

#include "weft/gpu/scalar/arithmetic.h"
#include "weft/gpu/scalar/elementary.h"
#include "weft/gpu/scalar/float_bits.h"

namespace weft::detail::gpu::scalar {
namespace {

using namespace series;

// e^r - 1 for |r| <= ln 2 / 2.
Value expm1_reduced(Value r) { return multiply_add(r * r, polynomial(r, kExpSeries), r); }

// e^x = 2^n (1 + excess), for an i32 n.
struct Octaves {
  Value n;
  Value excess;
};

// Needs |x| <= kExpLimit.
Octaves to_octaves(Value x) {
  const Value n = builtin(Op::kRint, x * std::numbers::log2e);
  const Value r = multiply_add(n, -by_width(x, kLn2Lo), multiply_add(n, -by_width(x, kLn2Hi), x));
  return {convert(n, Type::kI32), expm1_reduced(r)};
}

Value clamp_exponent(Value x) { return clamp(x, by_width(x, kExpLimit)); }

// |x|, or `limit` if that is less or x is NaN.
Value size_up_to(Value x, double limit) { return select(is_below(x, limit), absolute(x), limit); }

// (e^|x| + sign e^-|x|) / 2. With p = 1 + excess and q = sign 4^-n, that is
// 2^(n - 1) (1 + q + excess (1 - q / p)), which overflows only when the result does.
Value mean_of_exponentials(Value x, int sign) {
  const auto [n, excess] = to_octaves(size_up_to(x, by_width(x, kExpLimit)));
  const Value q = power_of_two(-2 * lesser(n, 32), x) * sign;
  return scale(multiply_add(excess, 1 - quotient(q, 1 + excess), 1 + q), n - 1);
}

}  // namespace

Value unless_tiny(Value x, Value result) {
  return select(is_between(x, 0x1p-60, std::numeric_limits<double>::infinity()), result, x);
}

Value exp(Value x) {
  const auto [n, excess] = to_octaves(clamp_exponent(x));
  return keep_nan(x, scale(1 + excess, n));
}

Value exp2(Value x) {
  const Value clamped = clamp_exponent(x);
  const Value n = builtin(Op::kRint, clamped);
  const Value excess = expm1_reduced((clamped - n) * std::numbers::ln2);
  return keep_nan(x, scale(1 + excess, convert(n, Type::kI32)));
}

// 2^n (excess + 1 - 2^-n), a form that overflows only when the result does.
Value expm1(Value x) {
  const auto [n, excess] = to_octaves(select(has_sign_bit(x), clamp(x, 64), clamp_exponent(x)));
  const Value sum = excess + (1 - power_of_two(-lesser(n, 64), x));
  return unless_tiny(x, copy_sign(scale(absolute(sum), n), x));
}

Value sinh(Value x) { return unless_tiny(x, copy_sign(mean_of_exponentials(x, -1), x)); }
Value cosh(Value x) { return keep_nan(x, mean_of_exponentials(x, 1)); }

// With |x| = n ln 2 / 2 + r, c = r coth(r) and h = (2^n - 1) / 2, the addition formula gives
// (h (c + r) + r) / (h (c + r) + c).
Value tanh(Value x) {
  const Value a = size_up_to(x, 32);
  const Value n = builtin(Op::kRint, a * (2 * std::numbers::log2e));
  const Value r = multiply_add(n, -std::numbers::ln2 / 2, a);
  const Value z = r * r;
  const Value c = multiply_add(z, polynomial(z, kCothSeries), 1);
  const Value grown = multiply_add(power_of_two(convert(n, Type::kI32), x), 0.5, -0.5) * (c + r);
  // Near 1 it is the distance from 1 that is divided, so that the result reaches 1 and stops there.
  const Value is_small = is_below(x, 1);
  const Value ratio = quotient(select(is_small, grown + r, c - r), grown + c);
  return unless_tiny(x, copy_sign(select(is_small, ratio, 1 - ratio), x));
}

// 1 - e^-g, where g = -log(erfc(a)) is smooth enough for one polynomial to cover every a.
Value erf(Value x) {
  const Value a = size_up_to(x, by_width(x, kErfSaturation));
  const auto [n, excess] = to_octaves(a * (-1 - polynomial(a, kErfSeries)));
  const Value power = power_of_two(n, x);
  return keep_nan(x, copy_sign(multiply_add(power, excess, power - 1), x));
}

}  // namespace weft::detail::gpu::scalar
