// sin, cos and tan.

#include <array>
#include <numbers>
#include <span>

#include "weft/gpu/scalar/arithmetic.h"
#include "weft/gpu/scalar/elementary.h"
#include "weft/gpu/scalar/float_bits.h"

namespace weft::detail::gpu::scalar {
namespace {

using enum Type;
using namespace series;

// pi / 2 in parts. All but the last are so short that their products with the number of quarter
// turns in an angle below kLargeAngle are exact.
constexpr ByWidth kLargeAngle(0x1.8p13, 0x1p20);
constexpr std::array kHalfPi32 = {0x1.92p0, 0x1.fb4p-12, 0x1.444p-24, 0x1.68cp-39, 0x1.1a6264p-54};
constexpr std::array kHalfPi64 = {0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2ep-69,
                                  0x1.b839a252049c1p-104};

// 1 / (2 pi) in base 2^32, starting before the point.
constexpr std::array<uint32_t, 38> kTurnsPerRadian = {
    0x00000000, 0x28be60db, 0x9391054a, 0x7f09d5f4, 0x7d4d3770, 0x36d8a566, 0x4f10e410, 0x7f9458ea,
    0xf7aef158, 0x6dc91b8e, 0x909374b8, 0x01924bba, 0x82746487, 0x3f877ac7, 0x2c4a69cf, 0xba208d7d,
    0x4baed121, 0x3a671c09, 0xad17df90, 0x4e64758e, 0x60d4ce7d, 0x272117e2, 0xef7e4a0e, 0xc7fe25ff,
    0xf7816603, 0xfbcbc462, 0xd6829b47, 0xdb4d9fb3, 0xc9f2c26d, 0xd3d18fd9, 0xa797fa8b, 0x5d49eeb1,
    0xfaf97c5e, 0xcf41ce7d, 0xe294a4ba, 0x9afed7ec, 0x47e35742, 0x1580cc11};

// |x| = n pi / 2 + r, for |r| not much over pi / 4. Only the last two bits of the u32 n are valid.
struct Quadrant {
  Value n;
  Value r;
};

Quadrant reduce_small(Value x) {
  Value r = absolute(x);
  const Value n = builtin(Op::kRint, r * (2 / std::numbers::pi));
  using Parts = std::span<const double>;
  for (const double part : is_wide(x.type()) ? Parts(kHalfPi64) : Parts(kHalfPi32)) {
    r = multiply_add(n, -part, r);
  }
  return {convert(n, kU32), r};
}

Value look_up(std::span<const uint32_t> table, Value index) {
  Value word = table[0];
  for (size_t i = 1; i < table.size(); ++i) word = select(index == i, table[i], word);
  return word;
}

Value join(Value low, Value high, Type type) { return from_words(std::array{low, high}, type); }

// Payne and Hanek's method. With |x| = m 2^e for an integer m, the first e bits of 1 / (2 pi) give
// whole turns, so m is multiplied only by a window of those that follow, last word first.
Quadrant reduce_large(Value x) {
  const int digits = mantissa_bits(x);
  const int window = is_wide(x.type()) ? 6 : 3;
  const auto table =
      std::span(kTurnsPerRadian).first((exponent_bias(x) - digits + 32) / 32 + window + 1);
  const Value bits = size_bits(x);
  const Value start = convert(bits >> digits, kU32) - (exponent_bias(x) + digits - 32);
  const uint64_t one = uint64_t{1} << digits;
  const Values m = words_of(convert((bits & (one - 1)) | one, kU64));

  const Value zero = constant(kU32, 0);
  const Variable later(zero);
  const Variable carry(constant(kU64, 0));
  // The fraction of a turn, leading word first.
  const std::array turn = {Variable(zero), Variable(zero), Variable(zero), Variable(zero)};
  for_range(0, window + 1, 1, [&](Value i) {
    const Value entry = look_up(table, (start >> 5) + window - i);
    const Value word = convert(entry << (start & 31) | later >> 1 >> (~start & 31), kU64);
    later = entry;
    const Values carried = words_of(carry);
    const Values low = words_of(convert(m[0], kU64) * word + convert(carried[0], kU64));
    carry = convert(m[1], kU64) * word + convert(carried[1], kU64) + convert(low[1], kU64);
    for (int k = 3; k > 0; --k) turn[k] = turn[k - 1];
    turn[0] = low[0];
  });

  // Without its first two bits, and read as signed, it is the way to the nearest quarter turn.
  const auto shifted = [&](int k) { return turn[k] << 2 | turn[k + 1] >> 30; };
  Value quarters = convert(join(shifted(1), shifted(0), kI64), x.type());
  if (is_wide(x.type())) {
    quarters = multiply_add(convert(join(turn[3] << 2, shifted(2), kU64), kF64), 0x1p-64, quarters);
  }
  return {(turn[0] + (1 << 29)) >> 30, quarters * (0x1p-64 * std::numbers::pi / 2)};
}

// The sine and cosine of what is left of |x| after n quarter turns.
struct Rotation {
  explicit Rotation(Value x) {
    const Value is_small = is_below(x, by_width(x, kLargeAngle));
    const Quadrant small = reduce_small(select(is_small, x, 0));
    const Variable turns(small.n);
    const Variable angle(small.r);
    when(!is_small, [&] {
      const Quadrant large = reduce_large(x);
      turns = large.n;
      angle = large.r;
    });
    n = turns;
    const Value r = angle;
    const Value z = r * r;
    sin = multiply_add(r * z, polynomial(z, kSinSeries), r);
    cos = multiply_add(z, polynomial(z, kCosSeries), 1);
  }

  // The sine of |x| + `ahead` pi / 2.
  Value sine(int ahead) const {
    const Value turns = n + ahead;
    return negate_if((turns & 2) != 0, select((turns & 1) != 0, cos, sin));
  }

  Value n;
  Value sin;
  Value cos;
};

Value if_finite(Value x, Value result) { return select(is_finite(x), result, not_a_number(x)); }

// An odd function of x, given its value at |x|.
Value odd(Value x, Value result) {
  return unless_tiny(x, if_finite(x, negate_if(has_sign_bit(x), result)));
}

}  // namespace

Value sin(Value x) { return odd(x, Rotation(x).sine(0)); }
Value cos(Value x) { return if_finite(x, Rotation(x).sine(1)); }

Value tan(Value x) {
  const Rotation rotation(x);
  return odd(x, quotient(rotation.sine(0), rotation.sine(1)));
}

}  // namespace weft::detail::gpu::scalar
