#pragma once

#include "weft/array/series/series.h"
#include "weft/gpu/ir/builder.h"

// An f32 or f64, seen through its bits. No device can flush, quiet or assume away what these read.
namespace weft::detail::gpu::scalar {

// Chooses a constant by the type of `like`.
inline double by_width(Value like, series::ByWidth<double, double> constants) {
  return is_wide(like.type()) ? constants.for_double : constants.for_float;
}

inline int mantissa_bits(Value like) { return is_wide(like.type()) ? 52 : 23; }
inline int exponent_bias(Value like) { return is_wide(like.type()) ? 1023 : 127; }

Value infinity(Value like);
Value not_a_number(Value like);

// All the bits of |x|, as a u32 or u64. They order sizes, with NaN last.
Value size_bits(Value x);

Value is_zero(Value x);
Value is_nan(Value x);
Value is_finite(Value x);
Value is_infinite(Value x);
Value has_sign_bit(Value x);

// Whether |x| < limit, which NaN is not. The limit must have at most 20 significant bits.
Value is_below(Value x, double limit);
// Whether low <= |x| <= high, for such limits or an infinite `high`.
Value is_between(Value x, double low, double high);

Value absolute(Value x);
Value copy_sign(Value x, Value sign);
Value negate(Value x);
Value negate_if(Value condition, Value x);
// x, or the nearer of -limit and limit. NaN becomes one of them.
Value clamp(Value x, double limit);
// `result`, unless x is NaN.
Value keep_nan(Value x, Value result);

// The leading half of the significand: the product of two of these is exact, and so is that of one
// with what another leaves out.
Value leading_half(Value x);

// |x| = value 2^exponent, where the exponent is an i32.
struct Scaled {
  Value value;
  Value exponent;
};

// The value is |x| itself, unless that is subnormal: then it is normal and below 1.
Scaled lift(Value x);
// For finite x other than zero, a value in [lowest, 2 lowest), where 1/2 < lowest <= 1.
Scaled decompose(Value x, double lowest = 1);

// 2^n for an i32 n, where that is a normal number.
Value power_of_two(Value n, Value like);
// x 2^n for x >= 0, rounded once even if it is subnormal or overflows. x 2^(n / 2) must be exact,
// and |n| under twice the bias.
Value scale(Value x, Value n);

}  // namespace weft::detail::gpu::scalar
