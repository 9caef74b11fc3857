#include "weft/gpu/scalar/integer.h"

#include <array>

namespace weft::detail::gpu::scalar {
namespace {

using enum Type;

Value as_unsigned(Value x) { return bitcast(x, is_wide(x.type()) ? kU64 : kU32); }

int width(Value x) { return is_wide(x.type()) ? 64 : 32; }

Value is_within_width(Value count) { return as_unsigned(count) < width(count); }

Value bounded(Value count) {
  return select(is_within_width(count), convert(count, kU32), width(count) - 1);
}

}  // namespace

Value magnitude(Value x) { return is_signed(x.type()) ? as_unsigned(select(x < 0, -x, x)) : x; }

Division divide_truncating(Value a, Value b) {
  const Value dividend = select(b == 0, 0, magnitude(a));
  const Value divisor = select(b == 0, 1, magnitude(b));
  const Value quotient = bitcast(dividend / divisor, a.type());
  const Value remainder = bitcast(dividend - as_unsigned(quotient) * divisor, a.type());
  if (!is_signed(a.type())) return {quotient, remainder};
  return {select((a ^ b) < 0, -quotient, quotient), select(a < 0, -remainder, remainder)};
}

Division divide_flooring(Value a, Value b) {
  const auto [quotient, remainder] = divide_truncating(a, b);
  if (!is_signed(a.type())) return {quotient, remainder};
  const Value rounded_up = remainder != 0 && (remainder ^ b) < 0;
  return {quotient - convert(rounded_up, a.type()), remainder + select(rounded_up, b, 0)};
}

Value gcd(Value a, Value b) {
  const Variable x(magnitude(a));
  const Variable y(magnitude(b));
  loop([&] {
    break_unless(y != 0);
    const Value rest = x % y;
    x = y;
    y = rest;
  });
  return bitcast(x, a.type());
}

Value integer_power(Value base, Value exponent) {
  const Variable result(constant(base.type(), 1));
  const Variable square(base);
  const Variable bits(as_unsigned(exponent));
  loop([&] {
    break_unless(bits != 0);
    result = select((bits & 1) != 0, result * square, result);
    square = square * square;
    bits = bits >> 1;
  });
  return result;
}

Value shift_left(Value x, Value count) {
  return select(is_within_width(count), x << bounded(count), 0);
}

Value shift_right(Value x, Value count) {
  const Value shifted = x >> bounded(count);
  return is_signed(x.type()) ? shifted : select(is_within_width(count), shifted, 0);
}

// Threefry-2x32 with 20 rounds: Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy
// as 1, 2, 3" (2011).
Value threefry(Value key, Value counter) {
  constexpr int kRotations[2][4] = {{13, 15, 26, 6}, {17, 29, 16, 24}};
  Values keys = words_of(key);
  keys.push_back(keys[0] ^ keys[1] ^ 0x1bd11bda);
  const Values start = words_of(counter);
  Value low = start[0] + keys[0];
  Value high = start[1] + keys[1];
  for (int injection = 1; injection <= 5; ++injection) {
    for (const int rotation : kRotations[(injection - 1) % 2]) {
      low = low + high;
      high = (high << rotation | high >> (32 - rotation)) ^ low;
    }
    low = low + keys[injection % 3];
    high = high + keys[(injection + 1) % 3] + injection;
  }
  return from_words(std::array{low, high}, kU64);
}

}  // namespace weft::detail::gpu::scalar
