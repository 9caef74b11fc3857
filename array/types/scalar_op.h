#pragma once

#include <cstdint>
#include <iterator>
#include <span>

namespace weft::detail {

// What `map` can apply to each element. Back ends and derivative rules switch over this without a
// default, so a new op does not compile until all of them handle it.
//
// Unless noted, an op is NumPy's function of that name, and its operands and result share a dtype.
enum class ScalarOp : uint8_t {
  kCopy,
  kCast,        // To the result's dtype.
  kBitcast,     // To the result's dtype, which has the same size.
  kCheckRange,  // Passes an int64 through, or reports it: see RangeCheck.
  kNegative,
  kAbsolute,
  kSign,
  kInvert,
  kFloor,
  kCeil,
  kTrunc,
  kRint,
  kSqrt,
  kCbrt,
  kExp,
  kExp2,
  kExpm1,
  kLog,
  kLog2,
  kLog10,
  kLog1p,
  kSin,
  kCos,
  kTan,
  kArcsin,
  kArccos,
  kArctan,
  kSinh,
  kCosh,
  kTanh,
  kArcsinh,
  kArccosh,
  kArctanh,
  kErf,
  kAdd,
  kSubtract,
  kMultiply,
  kMulZero,  // A product in which a zero on either side wins, even over NaN and infinity.
  kDivide,
  kFloorDivide,
  kRemainder,
  kFmod,
  kPower,  // An integer exponent must not be negative.
  kMaximum,
  kMinimum,
  kFmax,
  kFmin,
  kArctan2,
  kHypot,
  kCopysign,
  kGcd,
  kBitwiseAnd,
  kBitwiseOr,
  kBitwiseXor,
  kLeftShift,
  kRightShift,
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  kThreefry,  // Threefry-2x32-20 of a uint64 key and counter; word 0 is the low half.
  kSelect,    // where(bool, x, y).
  // These take a complex number apart, and make one of two reals. No back end sees them.
  kReal,
  kImag,
  kComplex,
};

// Which dtype an op computes in, given the dtype that its operands promote to.
enum class TypeRule : uint8_t {
  kAny,         // That dtype.
  kNoBool,      // That dtype; bool is an error.
  kBoolAsInt8,  // That dtype; bool becomes int8.
  kRounding,    // That dtype; on integers and bool the op changes nothing.
  kFloat,       // The narrowest float that holds each operand.
  kQuotient,    // That dtype if it is a float, else the default float.
  kBits,        // That dtype; a float is an error.
  kShift,       // That dtype; a float is an error and bool becomes int8.
  kInteger,     // That dtype; a float or bool is an error.
  kComparison,  // That dtype, and the result is bool.
  kExplicit,    // No promotion: the op has a constructor of its own.
};

struct ScalarOpInfo {
  ScalarOp op;
  const char* name;
  int arity;
  TypeRule rule;
};

inline constexpr int kMaxArity = 3;

inline constexpr ScalarOpInfo kScalarOps[] = {
    {ScalarOp::kCopy, "copy", 1, TypeRule::kAny},
    {ScalarOp::kCast, "cast", 1, TypeRule::kExplicit},
    {ScalarOp::kBitcast, "bitcast", 1, TypeRule::kExplicit},
    {ScalarOp::kCheckRange, "check_range", 1, TypeRule::kExplicit},
    {ScalarOp::kNegative, "negative", 1, TypeRule::kNoBool},
    {ScalarOp::kAbsolute, "absolute", 1, TypeRule::kAny},
    {ScalarOp::kSign, "sign", 1, TypeRule::kNoBool},
    {ScalarOp::kInvert, "invert", 1, TypeRule::kBits},
    {ScalarOp::kFloor, "floor", 1, TypeRule::kRounding},
    {ScalarOp::kCeil, "ceil", 1, TypeRule::kRounding},
    {ScalarOp::kTrunc, "trunc", 1, TypeRule::kRounding},
    {ScalarOp::kRint, "rint", 1, TypeRule::kFloat},
    {ScalarOp::kSqrt, "sqrt", 1, TypeRule::kFloat},
    {ScalarOp::kCbrt, "cbrt", 1, TypeRule::kFloat},
    {ScalarOp::kExp, "exp", 1, TypeRule::kFloat},
    {ScalarOp::kExp2, "exp2", 1, TypeRule::kFloat},
    {ScalarOp::kExpm1, "expm1", 1, TypeRule::kFloat},
    {ScalarOp::kLog, "log", 1, TypeRule::kFloat},
    {ScalarOp::kLog2, "log2", 1, TypeRule::kFloat},
    {ScalarOp::kLog10, "log10", 1, TypeRule::kFloat},
    {ScalarOp::kLog1p, "log1p", 1, TypeRule::kFloat},
    {ScalarOp::kSin, "sin", 1, TypeRule::kFloat},
    {ScalarOp::kCos, "cos", 1, TypeRule::kFloat},
    {ScalarOp::kTan, "tan", 1, TypeRule::kFloat},
    {ScalarOp::kArcsin, "arcsin", 1, TypeRule::kFloat},
    {ScalarOp::kArccos, "arccos", 1, TypeRule::kFloat},
    {ScalarOp::kArctan, "arctan", 1, TypeRule::kFloat},
    {ScalarOp::kSinh, "sinh", 1, TypeRule::kFloat},
    {ScalarOp::kCosh, "cosh", 1, TypeRule::kFloat},
    {ScalarOp::kTanh, "tanh", 1, TypeRule::kFloat},
    {ScalarOp::kArcsinh, "arcsinh", 1, TypeRule::kFloat},
    {ScalarOp::kArccosh, "arccosh", 1, TypeRule::kFloat},
    {ScalarOp::kArctanh, "arctanh", 1, TypeRule::kFloat},
    {ScalarOp::kErf, "erf", 1, TypeRule::kFloat},
    {ScalarOp::kAdd, "add", 2, TypeRule::kAny},
    {ScalarOp::kSubtract, "subtract", 2, TypeRule::kNoBool},
    {ScalarOp::kMultiply, "multiply", 2, TypeRule::kAny},
    {ScalarOp::kMulZero, "mul_zero", 2, TypeRule::kFloat},
    {ScalarOp::kDivide, "divide", 2, TypeRule::kQuotient},
    {ScalarOp::kFloorDivide, "floor_divide", 2, TypeRule::kBoolAsInt8},
    {ScalarOp::kRemainder, "remainder", 2, TypeRule::kBoolAsInt8},
    {ScalarOp::kFmod, "fmod", 2, TypeRule::kBoolAsInt8},
    {ScalarOp::kPower, "power", 2, TypeRule::kBoolAsInt8},
    {ScalarOp::kMaximum, "maximum", 2, TypeRule::kAny},
    {ScalarOp::kMinimum, "minimum", 2, TypeRule::kAny},
    {ScalarOp::kFmax, "fmax", 2, TypeRule::kAny},
    {ScalarOp::kFmin, "fmin", 2, TypeRule::kAny},
    {ScalarOp::kArctan2, "arctan2", 2, TypeRule::kFloat},
    {ScalarOp::kHypot, "hypot", 2, TypeRule::kFloat},
    {ScalarOp::kCopysign, "copysign", 2, TypeRule::kFloat},
    {ScalarOp::kGcd, "gcd", 2, TypeRule::kInteger},
    {ScalarOp::kBitwiseAnd, "bitwise_and", 2, TypeRule::kBits},
    {ScalarOp::kBitwiseOr, "bitwise_or", 2, TypeRule::kBits},
    {ScalarOp::kBitwiseXor, "bitwise_xor", 2, TypeRule::kBits},
    {ScalarOp::kLeftShift, "left_shift", 2, TypeRule::kShift},
    {ScalarOp::kRightShift, "right_shift", 2, TypeRule::kShift},
    {ScalarOp::kEqual, "equal", 2, TypeRule::kComparison},
    {ScalarOp::kNotEqual, "not_equal", 2, TypeRule::kComparison},
    {ScalarOp::kLess, "less", 2, TypeRule::kComparison},
    {ScalarOp::kLessEqual, "less_equal", 2, TypeRule::kComparison},
    {ScalarOp::kThreefry, "threefry", 2, TypeRule::kExplicit},
    {ScalarOp::kSelect, "select", 3, TypeRule::kExplicit},
    {ScalarOp::kReal, "real", 1, TypeRule::kExplicit},
    {ScalarOp::kImag, "imag", 1, TypeRule::kExplicit},
    {ScalarOp::kComplex, "complex", 2, TypeRule::kExplicit},
};

// Those that a back end implements.
inline constexpr std::span kBackendOps(kScalarOps, static_cast<size_t>(ScalarOp::kReal));

// Whether a Map may apply the op to complex numbers, or give them.
constexpr bool acts_on_complex(ScalarOp op) {
  using enum ScalarOp;
  return op >= kReal || op == kNegative || op == kAdd || op == kSubtract || op == kMultiply ||
         op == kMulZero;
}

constexpr const ScalarOpInfo& info(ScalarOp op) { return kScalarOps[static_cast<int>(op)]; }

static_assert(
    [] {
      for (const ScalarOpInfo& row : kScalarOps) {
        if (&info(row.op) != &row) return false;
      }
      return std::rbegin(kScalarOps)->op == ScalarOp::kComplex;
    }(),
    "kScalarOps needs one row for each ScalarOp, in order");

}  // namespace weft::detail
