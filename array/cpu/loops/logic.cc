#include "weft/array/cpu/loops/families.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/cpu/loops/logic.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"
#include "weft/array/cpu/loops/elementwise-inl.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {
namespace {

template <ScalarOp kOp>
struct Bitwise {
  template <class D, class V>
  HWY_INLINE static V apply(D, V x) {
    return kOp == ScalarOp::kInvert ? hn::Not(x) : x;
  }
  template <class D, class V>
  HWY_INLINE static V apply(D, V a, V b) {
    if constexpr (kOp == ScalarOp::kBitwiseAnd) return hn::And(a, b);
    return kOp == ScalarOp::kBitwiseOr ? hn::Or(a, b) : hn::Xor(a, b);
  }
};

// A count that is negative or past the width shifts every bit out, as in NumPy.
template <bool kLeft>
struct Shift {
  template <class D, class V>
  HWY_INLINE static V apply(D d, V x, V count) {
    const hn::RebindToUnsigned<D> d_unsigned;
    const auto longest = hn::Set(d_unsigned, 8 * sizeof(hn::TFromD<D>) - 1);
    const V bounded = hn::BitCast(d, hn::Min(hn::BitCast(d_unsigned, count), longest));
    const V shifted = kLeft ? hn::Shl(x, bounded) : hn::Shr(x, bounded);
    if constexpr (hwy::IsSigned<hn::TFromD<D>>()) return shifted;
    return hn::IfThenElseZero(hn::Eq(count, bounded), shifted);
  }
};

template <ScalarOp kOp>
struct Compare {
  template <class D, class V>
  HWY_INLINE static auto apply(D d, V a, V b) {
    if constexpr (kOp == ScalarOp::kEqual) return to_bools(d, hn::Eq(a, b));
    // Highway's Ne is false for NaN on some targets.
    if constexpr (kOp == ScalarOp::kNotEqual) return to_bools(d, hn::Not(hn::Eq(a, b)));
    return to_bools(d, kOp == ScalarOp::kLess ? hn::Lt(a, b) : hn::Le(a, b));
  }

  template <class D>
  HWY_INLINE static auto to_bools(D d, hn::Mask<D> mask) {
    const hn::Rebind<int8_t, D> d_bytes;
    if constexpr (sizeof(hn::TFromD<D>) == 1) {
      return hn::IfThenElseZero(hn::RebindMask(d_bytes, mask), hn::Set(d_bytes, 1));
    } else {
      const hn::RebindToSigned<decltype(d)> d_signed;
      const auto narrow = hn::DemoteMaskTo(d_bytes, d_signed, hn::RebindMask(d_signed, mask));
      return hn::IfThenElseZero(narrow, hn::Set(d_bytes, 1));
    }
  }
};

template <ScalarOp kOp, class T>
constexpr Loop kCompareLoop = &VectorLoop<Compare<kOp>, T, int8_t, T, T>::run;

struct Select {
  template <class D, class Bools, class V>
  HWY_INLINE static V apply(D d, Bools condition, V x, V y) {
    if constexpr (sizeof(hn::TFromD<D>) == 1) {
      return hn::IfThenElse(hn::Eq(condition, hn::Zero(d)), y, x);
    } else {
      return hn::IfThenElse(hn::Eq(hn::PromoteTo(d, condition), hn::Zero(d)), y, x);
    }
  }
};

// The ops that see only bits, and so serve every dtype of a width.
template <class Word>
Loop word_loop(ScalarOp op) {
  using enum ScalarOp;
  switch (op) {
    case kCopy:
      return kUnaryLoop<Bitwise<kCopy>, Word>;
    case kInvert:
      return kUnaryLoop<Bitwise<kInvert>, Word>;
    case kBitwiseAnd:
      return kBinaryLoop<Bitwise<kBitwiseAnd>, Word>;
    case kBitwiseOr:
      return kBinaryLoop<Bitwise<kBitwiseOr>, Word>;
    case kBitwiseXor:
      return kBinaryLoop<Bitwise<kBitwiseXor>, Word>;
    case kLeftShift:
      return kBinaryLoop<Shift<true>, Word>;
    case kSelect:
      return &VectorLoop<Select, Word, Word, uint8_t, Word, Word>::run;
    default:
      return nullptr;
  }
}

Loop logic_loop(ScalarOp op, DType dtype) {
  using enum ScalarOp;
  if (Loop loop = with_word_type(dtype.itemsize(), [&]<class W>() { return word_loop<W>(op); })) {
    return loop;
  }
  return with_lane_type(dtype, [&]<class T>() -> Loop {
    switch (op) {
      case kEqual:
        return kCompareLoop<kEqual, Wrapping<T>>;
      case kNotEqual:
        return kCompareLoop<kNotEqual, Wrapping<T>>;
      case kLess:
        return kCompareLoop<kLess, T>;
      case kLessEqual:
        return kCompareLoop<kLessEqual, T>;
      case kRightShift:
        if constexpr (std::integral<T>) return kBinaryLoop<Shift<false>, T>;
        return nullptr;
      default:
        return nullptr;
    }
  });
}

}  // namespace
}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::detail::cpu {

HWY_EXPORT(logic_loop);

Loop find_logic_loop(ScalarOp op, DType dtype) {
  return HWY_DYNAMIC_DISPATCH(logic_loop)(op, dtype);
}

}  // namespace weft::detail::cpu
#endif
