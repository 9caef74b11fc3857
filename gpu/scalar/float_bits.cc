#include "weft/gpu/scalar/float_bits.h"

#include <bit>
#include <cmath>
#include <limits>

namespace weft::detail::gpu::scalar {
namespace {

using enum Type;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr uint32_t kSignBit = 0x80000000;

// The word that holds the sign and the exponent.
Value top_word(Value x) { return words_of(x).back(); }

uint32_t top_word(double number, Value like) {
  return is_wide(like.type()) ? std::bit_cast<uint64_t>(number) >> 32
                              : std::bit_cast<uint32_t>(static_cast<float>(number));
}

Value with_top_word(Value x, Value word) {
  Values words = words_of(x);
  words.back() = word;
  return from_words(words, x.type());
}

// Where the exponent starts in the top word.
int exponent_place(Value like) { return mantissa_bits(like) % 32; }

// The top word of |x|, whose last bit also stands for a low word. It compares with the top word of
// a short number as |x| does with that number.
Value size_word(Value x) {
  const Values words = words_of(x);
  const Value top = words.back() & ~kSignBit;
  return is_wide(x.type()) ? top | convert(words[0] != 0, kU32) : top;
}

}  // namespace

Value infinity(Value like) { return constant(like.type(), kInfinity); }

Value not_a_number(Value like) {
  return constant(like.type(), std::numeric_limits<double>::quiet_NaN());
}

Value size_bits(Value x) { return bitcast(absolute(x), is_wide(x.type()) ? kU64 : kU32); }

Value is_zero(Value x) { return size_word(x) == 0; }
Value is_nan(Value x) { return size_word(x) > top_word(kInfinity, x); }
Value is_finite(Value x) { return is_below(x, kInfinity); }
Value is_infinite(Value x) { return size_word(x) == top_word(kInfinity, x); }
Value has_sign_bit(Value x) { return top_word(x) >= kSignBit; }

Value is_below(Value x, double limit) { return (top_word(x) & ~kSignBit) < top_word(limit, x); }

Value is_between(Value x, double low, double high) {
  return size_word(x) - top_word(low, x) <= top_word(high, x) - top_word(low, x);
}

Value absolute(Value x) { return with_top_word(x, top_word(x) & ~kSignBit); }

Value copy_sign(Value x, Value sign) {
  return with_top_word(x, (top_word(x) & ~kSignBit) | (top_word(sign) & kSignBit));
}

Value negate(Value x) { return with_top_word(x, top_word(x) ^ kSignBit); }

Value negate_if(Value condition, Value x) {
  return with_top_word(x, top_word(x) ^ select(condition, kSignBit, 0));
}

Value clamp(Value x, double limit) {
  return select(is_below(x, limit), x, copy_sign(constant(x.type(), limit), x));
}

Value keep_nan(Value x, Value result) { return select(is_nan(x), x, result); }

Value leading_half(Value x) {
  Values words = words_of(x);
  words[0] = words[0] & ~0u << (mantissa_bits(x) / 2 + 1);
  return from_words(words, x.type());
}

Scaled lift(Value x) {
  const Value size = absolute(x);
  const Value is_subnormal = top_word(size) < 1 << exponent_place(x);
  const Value fraction = with_top_word(size, top_word(size) | top_word(1, x)) - 1;
  return {select(is_subnormal, fraction, size),
          select(is_subnormal, constant(kI32, 1 - exponent_bias(x)), 0)};
}

Scaled decompose(Value x, double lowest) {
  const auto [size, lifted_by] = lift(x);
  const Value exponent = bitcast(top_word(size) - top_word(lowest, x), kI32) >> exponent_place(x);
  return {with_top_word(size, top_word(size) - bitcast(exponent << exponent_place(x), kU32)),
          exponent + lifted_by};
}

Value power_of_two(Value n, Value like) {
  const Value top = bitcast((n + exponent_bias(like)) << exponent_place(like), kU32);
  return from_words(is_wide(like.type()) ? Values{0, top} : Values{top}, like.type());
}

Value scale(Value x, Value n) {
  const Value half = n >> 1;
  const Value biased = bitcast(top_word(x) >> exponent_place(x), kI32) + n;
  return select(biased > 2 * exponent_bias(x), infinity(x),
                x * power_of_two(half, x) * power_of_two(n - half, x));
}

}  // namespace weft::detail::gpu::scalar
