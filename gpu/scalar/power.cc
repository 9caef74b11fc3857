// pow, as e^(y log x). The exponential magnifies an error in the logarithm several hundredfold, so
// both carry a few more bits than a register has.

#include <numbers>

#include "weft/gpu/scalar/arithmetic.h"
#include "weft/gpu/scalar/elementary.h"
#include "weft/gpu/scalar/float_bits.h"

namespace weft::detail::gpu::scalar {
namespace {

using namespace series;

// The unevaluated sum hi + lo.
struct Wide {
  Value hi;
  Value lo;
};

// The product of two high parts is exact, fused or not.
Wide cut(Value x) {
  const Value hi = leading_half(x);
  return {hi, x - hi};
}

// log|x| for finite x other than zero, with a high part as short as `cut` makes it. It is
// exponent ln 2 + 2 atanh(s), with s = f / (2 + f).
Wide wide_log(Value x) {
  const Scaled parts = decompose(x, std::numbers::sqrt2 / 2);
  const Value exponent = convert(parts.exponent, x.type());
  const Value f = parts.value - 1;
  const Value reciprocal = quotient(1, f + 2);
  const Value s_hi = leading_half(f * reciprocal);
  const auto [f_hi, f_lo] = cut(f);
  const Value residual =
      multiply_add(-s_hi, f_lo, multiply_add(-s_hi, f_hi, multiply_add(s_hi, -2, f)));
  const Value s_lo = residual * reciprocal;
  const Value s = s_hi + s_lo;
  const Value z = s * s;
  const Value tail = s * z * multiply_add(z, polynomial(z, kFineLogSeries), 2.0 / 3);

  const Value octaves = exponent * by_width(x, kLn2Hi);
  const Value rest = multiply_add(exponent, by_width(x, kLn2Lo), multiply_add(s_lo, 2, tail));
  const Value hi = leading_half(multiply_add(s_hi, 2, octaves) + rest);
  return {hi, multiply_add(s_hi, 2, octaves - hi) + rest};
}

// e^x, close enough before its last rounding that a representable result comes out exact.
Value wide_exp(Wide x) {
  const double limit = by_width(x.hi, kExpLimit);
  const Value hi = clamp(x.hi, limit);
  const Value lo = select(is_below(x.hi, limit), x.lo, 0);
  const Value n = builtin(Op::kRint, (hi + lo) * std::numbers::log2e);
  const Value r_hi = multiply_add(n, -by_width(n, kLn2Hi), hi);
  const Value r_lo = multiply_add(n, -by_width(n, kLn2Lo), lo);
  const Value r = r_hi + r_lo;
  const Value linear = 1 + r;
  const Value lost = (r_hi - (linear - 1)) + r_lo;
  const Value rest = multiply_add(r * r, polynomial(r, kFineExpSeries), lost);
  return scale(linear + rest, convert(n, Type::kI32));
}

}  // namespace

Value pow(Value x, Value y) {
  // Every larger exponent is even, and takes every base but 1 out of range.
  const Value bounded = clamp(y, 0x1p70);
  const auto [y_hi, y_lo] = cut(bounded);
  const Wide logarithm = wide_log(x);
  const Variable result(
      wide_exp({y_hi * logarithm.hi, multiply_add(bounded, logarithm.lo, y_lo * logarithm.hi)}));

  when(has_sign_bit(x) || is_zero(x) || !is_finite(x) || is_nan(y), [&] {
    const auto is_whole = [](Value v) { return builtin(Op::kTrunc, v) == v; };
    const Value is_integer = !is_below(y, 1) && is_whole(bounded);
    const Value is_odd = is_integer && !is_whole(bounded * 0.5);
    const Value is_extreme = is_zero(x) || !is_finite(x);
    const Value extreme = select(is_zero(x) ^ has_sign_bit(y), 0, infinity(x));
    const Value value = negate_if(has_sign_bit(x) && is_odd, select(is_extreme, extreme, result));
    const Value is_undefined =
        is_nan(x) || is_nan(y) || (has_sign_bit(x) && !is_extreme && !is_integer);
    const Value is_one = is_zero(y) || (is_between(x, 1, 1) && !has_sign_bit(x));
    result = select(is_one, 1, select(is_undefined, not_a_number(x), value));
  });
  return result;
}

}  // namespace weft::detail::gpu::scalar
