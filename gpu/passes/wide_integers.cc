#include <algorithm>
#include <array>

#include "weft/gpu/passes/passes.h"
#include "weft/gpu/passes/rewrite.h"

namespace weft::detail::gpu {
namespace {

using enum Type;

bool is_wide_integer(Type type) { return type == kI64 || type == kU64; }

// Two u32.
struct Pair {
  Value low;
  Value high;
};

Pair split(Value x) {
  const Values words = words_of(x);
  return {words[0], words[1]};
}

Pair extend(Value low) { return {low, constant(kU32, 0)}; }

// The high word as the type that has the sign of `wide`.
Value top(Pair x, Type wide) { return bitcast(x.high, is_signed(wide) ? kI32 : kU32); }

Pair choose(Value condition, Pair a, Pair b) {
  return {select(condition, a.low, b.low), select(condition, a.high, b.high)};
}

Pair add(Pair a, Pair b) {
  const Value low = a.low + b.low;
  return {low, a.high + b.high + convert(low < a.low, kU32)};
}

Pair subtract(Pair a, Pair b) {
  return {a.low - b.low, a.high - b.high - convert(a.low < b.low, kU32)};
}

Pair negate(Pair x) { return subtract({0, 0}, x); }

Pair multiply(Pair a, Pair b) {
  // The high word of a.low * b.low comes from their halves. No sum overflows.
  const Value a0 = a.low & 0xffff;
  const Value a1 = a.low >> 16;
  const Value b0 = b.low & 0xffff;
  const Value b1 = b.low >> 16;
  const Value middle = a1 * b0 + (a0 * b0 >> 16);
  const Value carry = a1 * b1 + (middle >> 16) + ((a0 * b1 + (middle & 0xffff)) >> 16);
  return {a.low * b.low, carry + a.low * b.high + a.high * b.low};
}

// The bits that cross between the words move in two steps, as a shift by 32 is not allowed.
Pair shift_left(Pair x, Value count) {
  const Value n = count & 31;
  const Value low = x.low << n;
  return choose(count < 32, {low, x.high << n | x.low >> 1 >> (n ^ 31)}, {0, low});
}

Pair shift_right(Pair x, Value count, Type type) {
  const Value n = count & 31;
  const Value high = bitcast(top(x, type) >> n, kU32);
  const Value fill = is_signed(type) ? bitcast(top(x, type) >> 31, kU32) : 0;
  return choose(count < 32, {x.low >> n | x.high << 1 << (n ^ 31), high}, {high, fill});
}

Value less(Pair a, Pair b, Type type) {
  return select(a.high == b.high, a.low < b.low, top(a, type) < top(b, type));
}

Value highest_bit(Pair x) {
  const Value is_short = x.high == 0;
  return builtin(Op::kHighestBit, select(is_short, x.low, x.high)) + select(is_short, 0, 32);
}

struct PairVariable {
  explicit PairVariable(Pair first) : low(first.low), high(first.high) {}
  Pair get() const { return {low, high}; }
  void set(Pair value) const {
    low = value.low;
    high = value.high;
  }

  Variable low;
  Variable high;
};

// The quotient and the remainder. Long division takes a step for each bit of the quotient.
std::array<Pair, 2> divide(Pair a, Pair b) {
  const PairVariable quotient({0, 0});
  const PairVariable rest(a);
  const auto divide_words = [&] {
    quotient.low = a.low / b.low;
    rest.low = a.low % b.low;
  };
  when((a.high | b.high) == 0, divide_words, [&] {
    const Variable place(highest_bit(a) - highest_bit(b));
    loop([&] {
      break_unless(place < 64);  // It wraps below zero.
      const Pair part = shift_left(b, place);
      const Value fits = !less(rest.get(), part, kU64);
      rest.set(choose(fits, subtract(rest.get(), part), rest.get()));
      const Pair bits = quotient.get();
      quotient.set({bits.low << 1 | convert(fits, kU32), bits.high << 1 | bits.low >> 31});
      place = place - 1;
    });
  });
  return {quotient.get(), rest.get()};
}

// Each way rounds once.
Value to_float(Pair x, Type from, Type to) {
  if (to == kF64) return convert(top(x, from), kF64) * 0x1p32 + convert(x.low, kF64);
  if (is_signed(from)) {
    const Value size = to_float(choose(top(x, from) < 0, negate(x), x), kU64, to);
    return bitcast(bitcast(size, kU32) | (x.high & 0x80000000), kF32);
  }
  // The 32 leading bits, of which the last also stands for all that follow.
  const Value dropped = builtin(Op::kHighestBit, x.high) + 1;
  const Value is_inexact = dropped != 0 && (x.low << (-dropped & 31)) != 0;
  const Value leading = shift_right(x, dropped, kU64).low | convert(is_inexact, kU32);
  return convert(leading, kF32) * bitcast((dropped + 127) << 23, kF32);
}

Pair from_float(Value x) {
  Values words = words_of(x);
  const Value is_negative = words.back() >= 0x80000000;
  words.back() = words.back() & 0x7fffffff;
  const Value size = from_words(words, x.type());
  const Value high = convert(size * 0x1p-32, kU32);
  const Pair whole = {convert(size - convert(high, x.type()) * 0x1p32, kU32), high};
  return choose(is_negative, negate(whole), whole);
}

Pair widen(Value x) {
  if (is_float(x.type())) return from_float(x);
  if (is_wide(x.type())) return split(x);
  return is_signed(x.type()) ? Pair{bitcast(x, kU32), bitcast(x >> 31, kU32)} : extend(x);
}

std::optional<Value> split_statement(const Statement& statement, const Values& operands) {
  const auto is_split = [](Value x) { return is_wide_integer(x.type()); };
  const Type type = statement.type;
  if (!is_wide_integer(type) && std::ranges::none_of(operands, is_split)) return std::nullopt;

  const auto join = [&](Pair x) { return from_words(std::array{x.low, x.high}, type); };
  const Type from = operands.empty() ? type : operands[0].type();
  const Pair a = !operands.empty() && is_split(operands[0]) ? split(operands[0]) : Pair();
  const Pair b = operands.size() > 1 && is_split(operands[1]) ? split(operands[1]) : Pair();
  switch (statement.op) {
    case Op::kNegate:
      return join(negate(a));
    case Op::kAdd:
      return join(add(a, b));
    case Op::kSubtract:
      return join(subtract(a, b));
    case Op::kMultiply:
      return join(multiply(a, b));
    case Op::kDivide:
      return join(divide(a, b)[0]);
    case Op::kRemainder:
      return join(divide(a, b)[1]);
    case Op::kNot:
      return join({~a.low, ~a.high});
    case Op::kAnd:
      return join({a.low & b.low, a.high & b.high});
    case Op::kOr:
      return join({a.low | b.low, a.high | b.high});
    case Op::kXor:
      return join({a.low ^ b.low, a.high ^ b.high});
    case Op::kShiftLeft:
      return join(shift_left(a, operands[1]));
    case Op::kShiftRight:
      return join(shift_right(a, operands[1], type));
    case Op::kEqual:
      return a.low == b.low && a.high == b.high;
    case Op::kNotEqual:
      return a.low != b.low || a.high != b.high;
    case Op::kLess:
      return less(a, b, from);
    case Op::kLessEqual:
      return !less(b, a, from);
    case Op::kConvert:
      if (is_wide_integer(type)) return join(widen(operands[0]));
      return is_float(type) ? to_float(a, from, type) : bitcast(a.low, type);
    default:
      return move_by_words(statement, operands);
  }
}

}  // namespace

Shader split_wide_integers(const Shader& shader) { return rewrite(shader, split_statement); }

}  // namespace weft::detail::gpu
