#include "weft/array/cpu/loops/loops.h"

#include "weft/array/cpu/loops/families.h"

namespace weft::detail::cpu {

Loop find_loop(ScalarOp op, DType operand, DType result) {
  using enum ScalarOp;
  switch (op) {
    case kCopy:
    case kBitcast:
    case kCheckRange:
      return find_logic_loop(kCopy, operand);
    case kCast:
      return find_cast_loop(operand, result);
    case kThreefry:
      return find_threefry_loop();

    case kNegative:
    case kAbsolute:
    case kSign:
    case kFloor:
    case kCeil:
    case kTrunc:
    case kRint:
    case kSqrt:
    case kAdd:
    case kSubtract:
    case kMultiply:
    case kMulZero:
    case kDivide:
    case kMaximum:
    case kMinimum:
    case kFmax:
    case kFmin:
    case kCopysign:
      return find_arithmetic_loop(op, operand);

    case kInvert:
    case kBitwiseAnd:
    case kBitwiseOr:
    case kBitwiseXor:
    case kLeftShift:
    case kRightShift:
    case kEqual:
    case kNotEqual:
    case kLess:
    case kLessEqual:
    case kSelect:
      return find_logic_loop(op, operand);

    case kCbrt:
    case kExp:
    case kExp2:
    case kExpm1:
    case kLog:
    case kLog2:
    case kLog10:
    case kLog1p:
    case kSin:
    case kCos:
    case kTan:
    case kArcsin:
    case kArccos:
    case kArctan:
    case kSinh:
    case kCosh:
    case kTanh:
    case kArcsinh:
    case kArccosh:
    case kArctanh:
    case kErf:
    case kArctan2:
    case kHypot:
      return find_elementary_loop(op, operand);

    case kPower:
      return is_float(operand) ? find_elementary_loop(op, operand)
                               : find_division_loop(op, operand);

    case kFloorDivide:
    case kRemainder:
    case kFmod:
    case kGcd:
      return find_division_loop(op, operand);

    case kReal:
    case kImag:
    case kComplex:
      return nullptr;
  }
  __builtin_unreachable();
}

}  // namespace weft::detail::cpu
