#include "weft/graph/rules/partials.h"

#include <numbers>

#include "weft/array/prim.h"

namespace weft::detail {

using enum ScalarOp;
using prim::map;
using std::numbers::ln10;
using std::numbers::ln2;

Array mul_zero(const ArrayLike& a, const ArrayLike& b) { return map(kMulZero, a, b); }

std::optional<Array> times_partial(ScalarOp op, const Operation& operation, int operand,
                                   const Array& change) {
  const Array& y = operation.result;
  const Array& x = operation.operands[operand];
  const Array& a = operation.operands[0];
  const Array& b = operation.operands.back();
  const bool first = operand == 0;
  const Array& other = first ? b : a;
  const auto times = [&](const ArrayLike& partial) { return mul_zero(change, partial); };
  const auto share_if = [&](const Array& wins) {
    return prim::select(wins, change, prim::select(x == other, change * 0.5, 0));
  };

  switch (op) {
    case kCopy:
    case kCast:
    case kAdd:
      return change;
    case kNegative:
      return -change;
    case kSubtract:
      return first ? change : -change;
    case kMultiply:
    case kMulZero:
      return times(other);
    case kDivide:
      return times(first ? 1 / b : -y / b);
    case kRemainder:
      return first ? change : times(-map(kFloorDivide, a, b));
    case kFmod:
      return first ? change : times(map(kRint, (y - a) / b));
    case kPower:
      return times(first ? mul_zero(b, map(kPower, a, b - 1)) : mul_zero(y, map(kLog, a)));
    case kAbsolute:
      return times(map(kSign, x));
    case kCopysign:
      if (!first) return std::nullopt;
      return times(map(kSign, a) * map(kCopysign, 1, b));
    case kMaximum:
      return share_if(x > other);
    case kMinimum:
      return share_if(x < other);
    case kFmax:
      return share_if((x > other) | (other != other));
    case kFmin:
      return share_if((x < other) | (other != other));
    case kSelect:
      return operand == 1 ? prim::select(a, change, 0) : prim::select(a, 0, change);

    case kSqrt:
      return times(0.5 / y);
    case kCbrt:
      return times(1 / (3 * y * y));
    case kHypot:
      return times(mul_zero(x, 1 / y));
    case kExp:
      return times(y);
    case kExp2:
      return times(y * ln2);
    case kExpm1:
      return times(map(kExp, x));
    case kLog:
      return times(1 / x);
    case kLog2:
      return times(1 / (x * ln2));
    case kLog10:
      return times(1 / (x * ln10));
    case kLog1p:
      return times(1 / (1 + x));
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
    case kTanh:
      return times((1 - y) * (1 + y));
    case kArcsinh:
      return times(1 / map(kHypot, x, 1));
    case kArccosh:
      return times(1 / (map(kSqrt, x - 1) * map(kSqrt, x + 1)));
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
