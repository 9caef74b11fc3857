#include "weft/gpu/scalar/arithmetic.h"

#include <cmath>
#include <numbers>

#include "weft/gpu/scalar/float_bits.h"

namespace weft::detail::gpu::scalar {
namespace {

using enum Type;

// One step of Newton's method for x * factor = target, whose left side has this slope in x.
Value refine(Value x, Value factor, Value target, Value slope) {
  const Value residual = multiply_add(-x, factor, target);
  // Unless it was fused, the residual of a good x is only noise. Fusing shows in whether the error
  // of an inexact product can be seen. Neither test passes an infinity or a NaN.
  Value helps = absolute(multiply_add(x, 1.0 / 3, -(x * (1.0 / 3)))) > 0;
  if (is_wide(x.type())) helps = helps || absolute(residual) > absolute(x * factor) * 0x1p-50;
  return select(helps, x + residual / slope, x);
}

Value refined_quotient(Value a, Value b) { return refine(a / b, b, a, b); }

Value refined_root(Value x) {
  const Value estimate = builtin(Op::kSqrt, x);
  return refine(estimate, estimate, x, estimate + estimate);
}

// `x` decides the sign, and is the result if it has no fraction, or is not finite.
Value round_with(Op op, Value x, Value stand_in) {
  const Value is_small = is_below(x, std::ldexp(1, mantissa_bits(x)));
  return select(is_small, copy_sign(builtin(op, stand_in), x), x);
}

// The remainder of Python's divmod has the sign of the divisor.
Value needs_wrapping(Value truncated, Value b) {
  return !is_zero(truncated) && has_sign_bit(truncated) ^ has_sign_bit(b);
}

}  // namespace

// A device may compute these two for f64 with only the precision of f32.
Value quotient(Value a, Value b) { return is_wide(b.type()) ? refined_quotient(a, b) : a / b; }
Value root(Value x) { return is_wide(x.type()) ? refined_root(x) : builtin(Op::kSqrt, x); }

Value divide(Value a, Value b) {
  // Devices multiply by the reciprocal, which has to be a normal number, as has the residual.
  const Value are_small = is_below(a, 0x1p32) && is_below(b, 0x1p32);
  const Value factor = select(are_small, constant(b.type(), 0x1p64), 0.25);
  return refined_quotient(a * factor, b * factor);
}

Value sqrt(Value x) {
  const auto [significand, exponent] = decompose(x);
  const Value size = significand * power_of_two(exponent & 1, x);
  const Value result = refined_root(size) * power_of_two(exponent >> 1, x);
  const Value is_own_root = is_zero(x) || (!is_finite(x) && !has_sign_bit(x));
  return select(is_own_root, x, select(has_sign_bit(x), not_a_number(x), result));
}

Value cbrt(Value x) {
  // |x| = 2^(3 n) m, where m = 2^k significand and |k| <= 1.
  const auto [significand, exponent] = decompose(x, std::numbers::sqrt2 / 2);
  const Value n = convert(builtin(Op::kRint, convert(exponent, kF32) * (1.0 / 3)), kI32);
  const Value k = exponent - 3 * n;
  const Value m = significand * power_of_two(k, x);
  const Value y = polynomial(significand - 1, series::kCbrtSeries) *
                  polynomial(convert(k, x.type()), series::kCbrtOfPowerSeries);

  // One step of Halley's method triples the number of correct digits. Cutting y to a third of the
  // digits makes the error exact, so that perfect cubes are too.
  const Value spread = y * (std::ldexp(1, is_wide(x.type()) ? 53 - 17 : 24 - 8) + 1);
  const Value cut = spread - (spread - y);
  const Value error = m - cut * cut * cut;
  const Value ratio = quotient(error, multiply_add(m, 3, -(error + error)));
  const Value result = multiply_add(cut, ratio, cut) * power_of_two(n, x);
  return select(is_finite(x) && !is_zero(x), copy_sign(result, x), x);
}

Value hypot(Value a, Value b) {
  const Value swaps = size_bits(a) < size_bits(b);
  const Value larger = absolute(select(swaps, b, a));
  const Value smaller = select(swaps, a, b);
  const auto [x, exponent] = decompose(larger);
  const Scaled other = decompose(smaller);
  const Value y = other.value * power_of_two(greater(other.exponent - exponent, -40), x);
  const Value result = scale(refined_root(x * x + y * y), exponent);
  // An infinity wins even over NaN.
  return select(is_finite(larger) && !is_zero(smaller), result,
                select(is_infinite(smaller), infinity(a), larger));
}

Value sign(Value x) {
  return keep_nan(x, select(is_zero(x), 0, copy_sign(constant(x.type(), 1), x)));
}

Value floor(Value x) { return round_with(Op::kFloor, x, copy_sign(lift(x).value, x)); }
Value trunc(Value x) { return round_with(Op::kTrunc, x, x); }
Value rint(Value x) { return round_with(Op::kRint, x, x); }

// Long division of the significands as integers, by as many bits at a time as fit above them.
Value fmod(Value a, Value b) {
  const int digits = mantissa_bits(a);
  const Scaled dividend = decompose(a);
  const Scaled divisor = decompose(b);
  const auto whole = [&](Value significand) {
    const uint64_t one = uint64_t{1} << digits;
    return (size_bits(significand) & (one - 1)) | one;
  };
  const Value is_undefined = !is_finite(a) || is_nan(b) || is_zero(b);
  const Value is_reduced = size_bits(a) < size_bits(b);
  const Value modulus = whole(divisor.value);
  const Variable rest(whole(dividend.value));
  const Variable places(
      bitcast(select(is_undefined || is_reduced, 0, dividend.exponent - divisor.exponent), kU32));
  loop([&] {
    const Value step = lesser(places, 31 - digits % 32);
    rest = (rest << step) % modulus;
    places = places - step;
    break_unless(places != 0);
  });
  const Value size = scale(convert(rest, a.type()), divisor.exponent - digits);
  return select(is_undefined, not_a_number(a), select(is_reduced, a, copy_sign(size, a)));
}

Value remainder(Value a, Value b) {
  const Value truncated = fmod(a, b);
  return copy_sign(select(needs_wrapping(truncated, b), truncated + b, truncated), b);
}

Value floor_divide(Value a, Value b) {
  const Value truncated = fmod(a, b);
  const Value nearly_whole = divide(select(is_zero(b), a, a - truncated), b);
  const Value wraps = needs_wrapping(truncated, b) && !is_zero(b);
  const Value lowered = nearly_whole - convert(wraps, a.type());
  // A tie rounds down, as in NumPy.
  const Value below = floor(lowered);
  const Value whole = select(lowered - below > 0.5, below + 1, below);
  return negate_if(has_sign_bit(a) ^ has_sign_bit(b), absolute(whole));
}

}  // namespace weft::detail::gpu::scalar
