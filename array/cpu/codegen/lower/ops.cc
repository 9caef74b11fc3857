#include "weft/array/cpu/codegen/lower/ops.h"

#include <algorithm>
#include <array>
#include <functional>

#include "weft/array/cpu/codegen/lower/cast.h"
#include "weft/array/cpu/codegen/lower/elementary.h"
#include "weft/array/cpu/interpreter/interpreter.h"

namespace weft::detail::cpu::codegen {
namespace {

using enum ScalarOp;

Value zero_like(Value x) { return x.builder->integer(x.type, 0); }

// Each takes vectors `a` and `b`, which are the same for a unary op. An integer may come out with
// bits beyond its dtype's.

Value on_bits(ScalarOp op, Value a, Value b) {
  switch (op) {
    case kAdd:
      return a + b;
    case kSubtract:
      return a - b;
    case kMultiply:
      return a * b;
    case kBitwiseAnd:
      return a & b;
    case kBitwiseOr:
      return a | b;
    case kBitwiseXor:
      return a ^ b;
    case kEqual:
      return a == b;
    case kNotEqual:
      return invert(a == b);
    case kLess:
      return a < b;
    case kLessEqual:
      return a <= b;
    default:
      __builtin_unreachable();
  }
}

Value on_floats(ScalarOp op, Value a, Value b) {
  const auto real = [&](double value) { return a.builder->real(a.type, value); };
  switch (op) {
    case kNegative:
      return negate(a);
    case kAbsolute:
      return abs(a);
    case kSign:
      return select(a > real(0), real(1), select(a < real(0), real(-1), abs(a)));
    case kFloor:
      return round(a, Rounding::kDown);
    case kCeil:
      return round(a, Rounding::kUp);
    case kTrunc:
      return round(a, Rounding::kTowardZero);
    case kRint:
      return round(a);
    case kSqrt:
      return sqrt(a);
    case kDivide:
      return a / b;
    case kMulZero:
      return select((a == real(0)) | (b == real(0)), real(0), a * b);
    case kMaximum:
      return select(a == a, greater(a, b), a);
    case kMinimum:
      return select(a == a, lesser(a, b), a);
    case kFmax:
      return select(a == a, greater(b, a), b);
    case kFmin:
      return select(a == a, lesser(b, a), b);
    case kCopysign:
      return copy_sign(a, b);
    default:
      return is_elementary(op) ? elementary(op, a, b) : on_bits(op, a, b);
  }
}

Value on_integers(ScalarOp op, Value a, Value b, DType dtype) {
  Builder& builder = *a.builder;
  const auto number = [&](int64_t value) { return builder.integer(a.type, value); };
  // In the order of signed lanes.
  const auto ranked = [&](Value x) {
    if (is_signed(dtype) || dtype.itemsize() < 4) return x;
    return x ^ number(is_wide(x.type) ? INT64_MIN : INT32_MIN);
  };
  // All ones if it is negative.
  const auto sign_of = [&](Value x) {
    return is_signed(dtype) ? select(x < number(0), number(-1), number(0)) : number(0);
  };
  switch (op) {
    case kNegative:
      return number(0) - a;
    case kAbsolute:
      return is_signed(dtype) ? select(a < number(0), number(0) - a, a) : a;
    case kSign:
      return select(ranked(number(0)) < ranked(a), number(1), sign_of(a));
    case kInvert:
      return a ^ number(-1);
    case kMaximum:
    case kFmax:
      return select(ranked(a) < ranked(b), b, a);
    case kMinimum:
    case kFmin:
      return select(ranked(a) < ranked(b), a, b);
    case kLeftShift:
      return builder.compute(Op::kShiftLeft, a.type, {a, b});
    case kRightShift:
      if (!is_signed(dtype)) return builder.compute(Op::kShiftRight, a.type, {a, b});
      return builder.compute(Op::kShiftRight, a.type, {a ^ sign_of(a), b}) ^ sign_of(a);
    case kLess:
    case kLessEqual:
      return on_bits(op, ranked(a), ranked(b));
    default:
      return on_bits(op, a, b);
  }
}

// Of int32: negative where the result has wrapped.
Value overflow_of(ScalarOp op, Value a, Value b, Value result) {
  if (op == kNegative) return a & result;
  if (op == kAbsolute) return result;
  if (op != kMultiply) return (a ^ result) & (op == kAdd ? b ^ result : a ^ b);
  // A product that wraps is out by a multiple of 2^32, and one of floats by far less.
  const auto as_float = [](Value x) {
    return x.builder->compute(Op::kConvert, Type::kFloat32, {x}, static_cast<int>(x.type));
  };
  const Value error = abs(as_float(a) * as_float(b) - as_float(result));
  return (a.builder->real(Type::kFloat32, 0x1p30) - error).as(Type::kInt32);
}

void check_overflow(const Lanes& lanes, const Map& map, const Bundle& a, const Bundle& b,
                    const Bundle& result) {
  Bundle signs = a.map(int32, std::bind_front(overflow_of, map.op), b, result);
  // Where every lane is real, one comparison serves all the vectors.
  const bool is_whole =
      !lanes.real_from(0, Type::kInt32) && lanes.size() % lanes.builder().lanes(Type::kInt32) == 0;
  for (; is_whole && signs.vectors.size() > 1; signs.vectors.pop_back()) {
    signs.vectors[0] = signs.vectors[0] | signs.vectors.back();
  }
  const Branch rarely(lanes.any(signs.map(bool_, [](Value v) { return v < zero_like(v); })));
  lanes.builder().call([check = map.check](Frame&) { check->fail(); });
}

// The first lane that is out of range is a real one, since those come first.
void check_range(const Lanes& lanes, const Map& map, const Bundle& x) {
  Builder& builder = lanes.builder();
  const Value low = builder.loaded_integer(map.check->low);
  const Value high = builder.loaded_integer(map.check->high);
  const Branch rarely(lanes.any(x.map(bool_, [&](Value v) { return (v < low) | (high < v); })));
  lanes.hand_over(x, 0);
  builder.call([check = map.check, size = lanes.size()](Frame& frame) {
    verify(*check, {reinterpret_cast<const int64_t*>(frame.slots[0]), static_cast<size_t>(size)});
  });
}

bool is_bitwise(ScalarOp op) { return op == kBitwiseAnd || op == kBitwiseOr || op == kBitwiseXor; }

// Half floats compute in float32, and round after every op.
Bundle on_halves(const Lanes& lanes, ScalarOp op, std::span<const Bundle> operands, DType result) {
  SmallVector<Bundle, 2> widened;
  for (const Bundle& operand : operands) widened.push_back(cast(lanes, operand, float32));
  return cast(lanes, apply(lanes, {op}, widened, is_half(result) ? float32 : result), result);
}

}  // namespace

Bundle apply(const Lanes& lanes, const Map& map, std::span<const Bundle> operands, DType result) {
  const ScalarOp op = map.op;
  if (op == kCheckRange) check_range(lanes, map, operands[0]);
  if (op == kCopy || op == kCheckRange) return operands[0];
  if (op == kCast) return cast(lanes, operands[0], result);
  if (op == kBitcast) return wrapped(as_numbers(lanes, operands[0]), result);
  if (op == kSelect) {
    return as_masks(lanes, operands[0], lane_type(result))
        .map(result, select, as_numbers(lanes, operands[1]), as_numbers(lanes, operands[2]));
  }
  const DType dtype = operands[0].dtype;
  if (is_half(dtype)) return on_halves(lanes, op, operands, result);
  if (is_bitwise(op) && is_mask(operands[0].type()) && operands[0].type() == operands[1].type()) {
    return operands[0].map(result, std::bind_front(on_bits, op), operands[1]);
  }

  const std::array numbers = {as_numbers(lanes, operands.front()),
                              as_numbers(lanes, operands.back())};
  const auto& [a, b] = numbers;
  if (is_left_to_interpreter(op, dtype, lanes.builder().target())) {
    return lanes.by_interpreter(op, numbers, result);
  }
  if (is_float(dtype)) return a.map(result, std::bind_front(on_floats, op), b);
  const Bundle raw =
      a.map(result, [&](Value x, Value y) { return on_integers(op, x, y, dtype); }, b);
  if (map.check) check_overflow(lanes, map, a, b, raw);
  return is_mask(raw.type()) || is_bitwise(op) ? raw : wrapped(raw, result);
}

Bundle apply(const Lanes& lanes, ScalarOp op, const Bundle& a, const Bundle& b) {
  return apply(lanes, {op}, std::array{a, b}, a.dtype);
}

bool is_left_to_interpreter(ScalarOp op, DType operand, const Target& target) {
  if (op == kLeftShift || op == kRightShift) return !target.has_lane_shifts();
  return op == kFloorDivide || op == kRemainder || op == kFmod || op == kGcd || op == kThreefry ||
         (op == kPower && !is_float(operand));
}

}  // namespace weft::detail::cpu::codegen
