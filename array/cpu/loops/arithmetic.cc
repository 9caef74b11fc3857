#include "weft/array/cpu/loops/families.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/cpu/loops/arithmetic.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"
#include "weft/array/cpu/loops/elementwise-inl.h"
#include "weft/array/cpu/loops/monoids-inl.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {
namespace {

// Defines an op that is one of Highway's.
#define WEFT_VECTOR_OP(Name, Function)        \
  struct Name {                               \
    template <class D, class... V>            \
    HWY_INLINE static auto apply(D, V... x) { \
      return hn::Function(x...);              \
    }                                         \
  }

WEFT_VECTOR_OP(Subtract, Sub);
WEFT_VECTOR_OP(Divide, Div);
WEFT_VECTOR_OP(Negative, Neg);
WEFT_VECTOR_OP(Absolute, Abs);
WEFT_VECTOR_OP(Floor, Floor);
WEFT_VECTOR_OP(Ceil, Ceil);
WEFT_VECTOR_OP(Trunc, Trunc);
WEFT_VECTOR_OP(Rint, Round);
WEFT_VECTOR_OP(Sqrt, Sqrt);
WEFT_VECTOR_OP(Copysign, CopySign);

#undef WEFT_VECTOR_OP

// Both zeros give +0, and NaN gives NaN.
struct Sign {
  template <class D, class V>
  HWY_INLINE static V apply(D d, V x) {
    const V zero = hn::Zero(d);
    const V one = hn::Set(d, 1);
    const V rest = hn::IfThenZeroElse(hn::Eq(x, zero), x);
    return hn::IfThenElse(hn::Gt(x, zero), one,
                          hn::IfThenElse(hn::Lt(x, zero), hn::Sub(zero, one), rest));
  }
};

struct MulZero {
  template <class D, class V>
  HWY_INLINE static V apply(D d, V a, V b) {
    return hn::IfThenZeroElse(hn::Or(hn::Eq(a, hn::Zero(d)), hn::Eq(b, hn::Zero(d))),
                              hn::Mul(a, b));
  }
};

template <class T>
Loop float_only_loop(ScalarOp op) {
  switch (op) {
    case ScalarOp::kFloor:
      return kUnaryLoop<Floor, T>;
    case ScalarOp::kCeil:
      return kUnaryLoop<Ceil, T>;
    case ScalarOp::kTrunc:
      return kUnaryLoop<Trunc, T>;
    case ScalarOp::kRint:
      return kUnaryLoop<Rint, T>;
    case ScalarOp::kSqrt:
      return kUnaryLoop<Sqrt, T>;
    case ScalarOp::kDivide:
      return kBinaryLoop<Divide, T>;
    case ScalarOp::kMulZero:
      return kBinaryLoop<MulZero, T>;
    case ScalarOp::kCopysign:
      return kBinaryLoop<Copysign, T>;
    default:
      return nullptr;
  }
}

Loop arithmetic_loop(ScalarOp op, DType dtype) {
  return with_lane_type(dtype, [&]<class T>() -> Loop {
    using Signed = std::conditional_t<std::integral<T>, hwy::MakeSigned<T>, T>;
    switch (op) {
      case ScalarOp::kNegative:
        return kUnaryLoop<Negative, Signed>;
      case ScalarOp::kAbsolute:
        return kUnaryLoop<Absolute, Signed>;
      case ScalarOp::kSign:
        return kUnaryLoop<Sign, T>;
      case ScalarOp::kAdd:
        return kBinaryLoop<Add, Wrapping<T>>;
      case ScalarOp::kSubtract:
        return kBinaryLoop<Subtract, Wrapping<T>>;
      case ScalarOp::kMultiply:
        return kBinaryLoop<Multiply, Wrapping<T>>;
      case ScalarOp::kFmax:
        return kBinaryLoop<Fmax<T>, T>;
      case ScalarOp::kFmin:
        return kBinaryLoop<Fmin<T>, T>;
      case ScalarOp::kMaximum:
        return kBinaryLoop<Maximum, T>;
      case ScalarOp::kMinimum:
        return kBinaryLoop<Minimum, T>;
      default:
        if constexpr (std::floating_point<T>) return float_only_loop<T>(op);
        return nullptr;
    }
  });
}

}  // namespace
}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::detail::cpu {

HWY_EXPORT(arithmetic_loop);

Loop find_arithmetic_loop(ScalarOp op, DType dtype) {
  return HWY_DYNAMIC_DISPATCH(arithmetic_loop)(op, dtype);
}

}  // namespace weft::detail::cpu
#endif
