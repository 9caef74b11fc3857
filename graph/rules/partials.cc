#include "weft/graph/rules/partials.h"

#include <numbers>

#include "weft/array/make.h"
#include "weft/array/prim.h"

namespace weft::detail {

using enum ScalarOp;
using prim::map;
using std::numbers::ln2;
using std::numbers::log10e;

bool is_step_function(ScalarOp op, int operand) {
  return op == kSign || op == kFloor || op == kCeil || op == kTrunc || op == kRint ||
         op == kFloorDivide || (op == kCopysign && operand == 1);
}

bool has_constant_partial(ScalarOp op, int operand, bool other_is_constant) {
  switch (op) {
    case kCopy:
    case kCast:
    case kAdd:
    case kNegative:
    case kSubtract:
    case kRemainder:
    case kFmod:
    case kMaximum:
    case kMinimum:
    case kFmax:
    case kFmin:
    case kSelect:
    case kReal:
    case kImag:
    case kComplex:
      return true;
    case kMultiply:
      return other_is_constant;
    case kMulZero:
      return other_is_constant || operand == 1;
    case kDivide:
      return other_is_constant && operand == 0;
    default:
      return false;
  }
}

std::optional<Cotangent> times_partial(ScalarOp op, const Operation& operation, int operand,
                                       bool other_is_constant, const Cotangent& change,
                                       Sweep sweep) {
  // A slope, or a step on the way to it, often leaves float16's range where its product with
  // `change` does not. The sum that receives the product rounds it.
  const bool computes_slope = op == kDivide || !has_constant_partial(op, operand, true);
  const auto widened = [&](const Array& value) {
    return computes_slope && value.dtype() == float16 ? prim::cast(value, float32) : value;
  };
  const Array y = widened(operation.result);
  const Array a = widened(operation.operands[0]);
  const Array b = widened(operation.operands.back());
  const bool first = operand == 0;
  const Array& x = first ? a : b;
  const Array& other = first ? b : a;
  const auto times = [&](const Array& partial) {
    return has_constant_partial(op, operand, other_is_constant) ? change.times_constant(partial)
                                                                : change.times(partial);
  };
  // For a function that grows without bound, but ever more slowly. Once it has overflowed, a slope
  // of 0 would hide how steep its operand is, so that becomes NaN.
  const auto unless_overflowed = [&](const Array& partial) {
    return prim::select((partial == 0) & (map(kAbsolute, y) == inf), partial * y, partial);
  };
  const auto share_if = [&](const Array& wins) {
    const Array& g = change.value();
    return change.with_value(prim::select(wins, g, g * 0.5)).where(wins | (x == other));
  };

  switch (op) {
    case kCopy:
    case kCast:
    case kAdd:
      return change;
    case kNegative:
      return change.with_value(-change.value());
    case kSubtract:
      return first ? change : change.with_value(-change.value());
    case kMultiply:
    case kMulZero:
      return times(sweep == Sweep::kForward ? other : prim::conjugate(other));
    case kReal:
    case kImag:
    case kComplex: {
      const Array& g = change.value();
      const bool is_real_part = op == kReal || (op == kComplex && first);
      if (is_complex(g.dtype()))
        return change.with_value(is_real_part ? prim::real(g) : prim::imag(g));
      const Array zero = prim::constant(0, g.dtype(), g.device());
      return change.with_value(is_real_part ? prim::complex(g, zero) : prim::complex(zero, g));
    }
    case kDivide:
      if (first) return other_is_constant ? change.over_constant(b) : change.times(1 / b);
      if (!other_is_constant || is_nonzero_number(a)) return change.times(-y / b);
      // With `a` as a factor, higher orders see its zeros too.
      return change.times(prim::select(a == 0, mul_zero(a, -1 / (b * b)), -y / b), a);
    case kRemainder:
      return first ? change : times(-map(kFloorDivide, a, b));
    case kFmod:
      return first ? change : times(map(kRint, (y - a) / b));
    case kPower: {
      const Array partial =
          first ? unless_overflowed(mul_zero(b, map(kPower, a, b - 1))) : mul_zero(y, map(kLog, a));
      return other_is_constant ? change.times(partial, other) : change.times(partial);
    }
    case kAbsolute:
      return change.times_kinked(map(kSign, x), x, sweep);
    case kCopysign:
      if (!first) return std::nullopt;
      return change.times_kinked(map(kSign, a) * map(kCopysign, 1, b), a, sweep);
    case kMaximum:
      return share_if(x > other);
    case kMinimum:
      return share_if(x < other);
    case kFmax:
      return share_if((x > other) | (other != other));
    case kFmin:
      return share_if((x < other) | (other != other));
    case kSelect:
      return operand == 1 ? change.where(a) : change.unless(a);

    case kSqrt:
      return times(unless_overflowed(0.5 / y));
    case kCbrt:
      return times(unless_overflowed(1 / (3 * y * y)));
    case kHypot:
      return times(unless_overflowed(mul_zero(x, 1 / y)));
    case kExp:
      return times(y);
    case kExp2:
      return times(y * ln2);
    case kExpm1:
      return times(map(kExp, x));
    case kLog:
      return times(unless_overflowed(1 / x));
    case kLog2:
      return times(unless_overflowed(1 / (x * ln2)));
    case kLog10:
      return times(unless_overflowed(log10e / x));
    case kLog1p:
      return times(unless_overflowed(1 / (1 + x)));
    case kErf:
      return times(map(kExp, -x * x) * (2 * std::numbers::inv_sqrtpi));

    case kSin:
      return times(map(kCos, x));
    case kCos:
      return times(-map(kSin, x));
    case kTan:
      return times(1 + y * y);
    case kArcsin:
      return times(1 / map(kSqrt, (1 - x) * (1 + x)));
    case kArccos:
      return times(-1 / map(kSqrt, (1 - x) * (1 + x)));
    case kArctan:
      return times(1 / (1 + x * x));
    case kArctan2: {
      const Array inverse_length = 1 / map(kHypot, a, b);
      return times(mul_zero(mul_zero(first ? b : -a, inverse_length), inverse_length));
    }
    case kSinh:
      return times(map(kCosh, x));
    case kCosh:
      return times(map(kSinh, x));
    case kTanh: {
      // 1 - y * y cancels as y nears 1. This holds for either sign of the exponent, so choosing the
      // one that cannot overflow puts no kink in higher derivatives, as `abs` would.
      const Array decay = map(kExp, 2 * prim::select(x < 0, x, -x));
      const Array sum = 1 + decay;
      return times(4 * decay / (sum * sum));
    }
    case kArcsinh:
      return times(unless_overflowed(1 / map(kHypot, x, 1)));
    case kArccosh:
      return times(unless_overflowed(1 / (map(kSqrt, x - 1) * map(kSqrt, x + 1))));
    case kArctanh:
      return times(1 / ((1 - x) * (1 + x)));

    // Piecewise constant, or not a function from floats to floats.
    case kSign:
    case kFloor:
    case kCeil:
    case kTrunc:
    case kRint:
    case kFloorDivide:
    case kBitcast:
    case kCheckRange:
    case kInvert:
    case kGcd:
    case kBitwiseAnd:
    case kBitwiseOr:
    case kBitwiseXor:
    case kLeftShift:
    case kRightShift:
    case kEqual:
    case kNotEqual:
    case kLess:
    case kLessEqual:
    case kThreefry:
      return std::nullopt;
  }
  __builtin_unreachable();
}

}  // namespace weft::detail
