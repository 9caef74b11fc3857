#include "weft/gpu/scalar/cast.h"

#include <array>
#include <cmath>

#include "weft/gpu/scalar/float_bits.h"
#include "weft/gpu/scalar/integer.h"
#include "weft/gpu/scalar/register_type.h"

namespace weft::detail::gpu::scalar {
namespace {

using enum Type;

// x / 2^count, to nearest and ties to even.
Value shift_rounding(Value x, Value count) {
  return (x + (1 << (count - 1)) - 1 + (x >> count & 1)) >> count;
}

Value from_half(Value bits, DType dtype) {
  if (dtype == bfloat16) return bitcast(bits << 16, kF32);
  const Value size = bits & 0x7fff;
  const Value subnormal = bitcast(convert(size, kF32) * 0x1p-24, kU32);
  const Value normal = (size << 13) + select(size < 0x7c00, 0x38000000, 0x70000000);
  return bitcast((bits & 0x8000) << 16 | select(size < 0x400, subnormal, normal), kF32);
}

Value to_half(Value x, DType dtype) {
  const Value bits = bitcast(x, kU32);
  if (dtype == bfloat16) return select(is_nan(x), bits >> 16 | 0x40, shift_rounding(bits, 16));
  // Below 2^-14, the exponent stays at its lowest and the significand moves right.
  const Value size = bits & 0x7fffffff;
  const Value exponent = lesser(size >> 23, 113);
  const Value rounded = shift_rounding(size - ((exponent - 1) << 23), lesser(126 - exponent, 31));
  return (bits >> 16 & 0x8000) | select(is_nan(x), 0x7e00, lesser(rounded, 0x7c00));
}

// Clears the low bits of `mask`, and sets the bit above them if any was set. Rounding the result to
// two bits fewer, or less, gives what rounding `x` would.
Value round_to_odd(Value x, Value mask) { return (x | ((x & mask) + mask)) & ~mask; }

// An f32 that rounds to the same half float as the element `x` does.
Value shorten(Value x, DType from) {
  if (from.itemsize() <= 2 || from == float32) return convert(x, kF32);
  if (from == float64) {
    const Values words = words_of(x);
    const Value top = round_to_odd(words[1] | convert(words[0] != 0, kU32), 0x7f);
    return convert(from_words(std::array<Value, 2>{0, top}, kF64), kF32);
  }
  // This leaves from 11 to 24 bits: enough for bfloat16, and float16 has overflowed by then.
  const Value size = magnitude(x);
  Value mask = constant(size.type(), 0);
  for (int dropped = 14; dropped + 10 < 8 * from.itemsize(); dropped += 14) {
    mask = select((size >> (dropped + 10)) != 0, (uint64_t{1} << dropped) - 1, mask);
  }
  return negate_if(x < 0, convert(round_to_odd(size, mask), kF32));
}

// NaN and values out of range give the lowest integer.
Value truncate(Value x, Type type) {
  const double limit = is_wide(type) ? 0x1p63 : 0x1p31;
  return convert(select(is_below(x, limit), x, -limit), type);
}

Value to_integer(Value x, DType to) {
  if (to == uint64) {
    const Value is_high = !is_below(x, 0x1p63) && !has_sign_bit(x) && !is_nan(x);
    const Value low_bits = truncate(select(is_high, x - 0x1p63, x), kI64);
    return bitcast(low_bits, kU64) ^ convert(is_high, kU64) << 63;
  }
  return wrap(truncate(x, to == int64 || to == uint32 ? kI64 : kI32), to);
}

// Exact even for a subnormal.
Value to_float64(Value x) {
  const auto [size, exponent] = lift(x);
  const Value wide = convert(size, kF64);
  return copy_sign(wide * power_of_two(exponent, wide), x);
}

}  // namespace

Value wrap(Value x, DType dtype) {
  const Value word = convert(x, register_type(dtype));
  if (dtype.itemsize() >= 4) return word;
  const int spare = 32 - 8 * static_cast<int>(dtype.itemsize());
  return detail::is_signed(dtype) ? word << spare >> spare : word & ~0u >> spare;
}

Value cast(Value x, DType from, DType to) {
  if (from == to) return x;
  if (is_half(from)) return cast(from_half(x, from), float32, to);
  if (is_half(to)) return to_half(shorten(x, from), to);
  if (to == bool_) return is_float(x.type()) ? !is_zero(x) : x != 0;
  if (is_integer(to)) return is_float(x.type()) ? to_integer(x, to) : wrap(x, to);
  return from == float32 ? to_float64(x) : convert(x, register_type(to));
}

}  // namespace weft::detail::gpu::scalar
