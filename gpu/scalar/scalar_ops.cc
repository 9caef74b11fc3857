#include "weft/gpu/scalar/scalar_ops.h"

#include <stdexcept>

#include "weft/gpu/scalar/arithmetic.h"
#include "weft/gpu/scalar/cast.h"
#include "weft/gpu/scalar/elementary.h"
#include "weft/gpu/scalar/float_bits.h"
#include "weft/gpu/scalar/integer.h"
#include "weft/gpu/scalar/register_type.h"

namespace weft::detail::gpu {
namespace {

using namespace scalar;

// The IR neither orders bools nor tests them for equality.
Value comparable(Value x) { return x.type() == Type::kBool ? convert(x, Type::kU32) : x; }

// `a` if it is NaN or `a_wins`. A NaN in `b` fails that comparison, so it wins too.
Value nan_or_winner(Value a, Value b, Value a_wins) {
  return select(is_float(a.type()) ? is_nan(a) || a_wins : a_wins, a, b);
}

Value number_or_winner(Value a, Value b, Value b_wins) {
  return select(is_float(a.type()) ? is_nan(a) || b_wins : b_wins, b, a);
}

// The op in the register type of its operands, of which a unary op takes `a`.
Value compute(ScalarOp op, Value a, Value b) {
  using enum ScalarOp;
  const Type type = a.type();
  const bool is_real = is_float(type);
  switch (op) {
    case kCopy:
    case kCast:
    case kBitcast:
    case kCheckRange:
    case kSelect:
    case kReal:
    case kImag:
    case kComplex:
      break;
    case kNegative:
      return is_real ? negate(a) : -a;
    case kAbsolute:
      return is_real ? absolute(a) : magnitude(a);
    case kSign:
      return is_real ? sign(a) : convert(a > 0, type) - convert(a < 0, type);
    case kInvert:
      return ~a;
    case kFloor:
      return floor(a);
    case kCeil:
      return negate(floor(negate(a)));
    case kTrunc:
      return trunc(a);
    case kRint:
      return rint(a);
    case kSqrt:
      return sqrt(a);
    case kCbrt:
      return cbrt(a);
    case kExp:
      return exp(a);
    case kExp2:
      return exp2(a);
    case kExpm1:
      return expm1(a);
    case kLog:
      return log(a);
    case kLog2:
      return log2(a);
    case kLog10:
      return log10(a);
    case kLog1p:
      return log1p(a);
    case kSin:
      return sin(a);
    case kCos:
      return cos(a);
    case kTan:
      return tan(a);
    case kArcsin:
      return asin(a);
    case kArccos:
      return acos(a);
    case kArctan:
      return atan(a);
    case kSinh:
      return sinh(a);
    case kCosh:
      return cosh(a);
    case kTanh:
      return tanh(a);
    case kArcsinh:
      return asinh(a);
    case kArccosh:
      return acosh(a);
    case kArctanh:
      return atanh(a);
    case kErf:
      return erf(a);
    case kAdd:
      return a + b;
    case kSubtract:
      return a - b;
    case kMultiply:
      return a * b;
    case kMulZero:
      return select(is_zero(a) || is_zero(b), 0, a * b);
    case kDivide:
      return divide(a, b);
    case kFloorDivide:
      return is_real ? floor_divide(a, b) : divide_flooring(a, b).quotient;
    case kRemainder:
      return is_real ? remainder(a, b) : divide_flooring(a, b).remainder;
    case kFmod:
      return is_real ? fmod(a, b) : divide_truncating(a, b).remainder;
    case kPower:
      return is_real ? pow(a, b) : integer_power(a, b);
    case kMaximum:
      return nan_or_winner(a, b, a > b);
    case kMinimum:
      return nan_or_winner(a, b, a < b);
    case kFmax:
      return number_or_winner(a, b, b > a);
    case kFmin:
      return number_or_winner(a, b, b < a);
    case kArctan2:
      return atan2(a, b);
    case kHypot:
      return hypot(a, b);
    case kCopysign:
      return copy_sign(a, b);
    case kGcd:
      return gcd(a, b);
    case kBitwiseAnd:
      return a & b;
    case kBitwiseOr:
      return a | b;
    case kBitwiseXor:
      return a ^ b;
    case kLeftShift:
      return shift_left(a, b);
    case kRightShift:
      return shift_right(a, b);
    case kEqual:
      return comparable(a) == comparable(b);
    case kNotEqual:
      return comparable(a) != comparable(b);
    case kLess:
      return comparable(a) < comparable(b);
    case kLessEqual:
      return comparable(a) <= comparable(b);
    case kThreefry:
      return threefry(a, b);
  }
  throw std::logic_error("an op that only moves elements has nothing to compute");
}

Value reinterpret(Value x, DType to) {
  const bool is_narrow = to.itemsize() < 4;
  return is_narrow && to != bool_ ? wrap(x, to) : from_words(words_of(x), register_type(to));
}

}  // namespace

Value apply_op(ScalarOp op, std::span<const Value> operands, DType from, DType to) {
  const Value first = operands[0];
  if (op == ScalarOp::kCopy || op == ScalarOp::kCheckRange) return first;
  if (op == ScalarOp::kCast) return cast(first, from, to);
  if (op == ScalarOp::kBitcast) return reinterpret(first, to);
  if (op == ScalarOp::kSelect) return select(first, operands[1], operands[2]);

  const DType computed = is_half(from) ? float32 : from;
  const Value a = cast(first, from, computed);
  const Value result = compute(op, a, operands.size() > 1 ? cast(operands[1], from, computed) : a);
  if (to == bool_) return result;
  return is_integer(to) ? wrap(result, to) : cast(result, computed, to);
}

}  // namespace weft::detail::gpu
