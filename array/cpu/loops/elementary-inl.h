// The elementary functions on Highway's vectors. Included once for each Highway target.

#if defined(WEFT_ARRAY_CPU_LOOPS_ELEMENTARY_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_ARRAY_CPU_LOOPS_ELEMENTARY_INL_H_
#undef WEFT_ARRAY_CPU_LOOPS_ELEMENTARY_INL_H_
#else
#define WEFT_ARRAY_CPU_LOOPS_ELEMENTARY_INL_H_
#endif

#include <cmath>

#include "hwy/highway.h"
#include "weft/array/cpu/loops/monoids-inl.h"
#include "weft/array/elementary/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE::math {

#define WEFT_LANE_INLINE HWY_INLINE

using hn::Mask;
using hn::Vec;
template <class D>
using LaneOf = hn::TFromD<D>;

#define WEFT_FORWARD(name, ...)    \
  template <class... V>            \
  HWY_INLINE auto name(V... all) { \
    return __VA_ARGS__(all...);    \
  }
WEFT_FORWARD(from_bits, hn::BitCast)
WEFT_FORWARD(abs, hn::Abs)
WEFT_FORWARD(negate, hn::Neg)
WEFT_FORWARD(copy_sign, hn::CopySign)
WEFT_FORWARD(sqrt, hn::Sqrt)
WEFT_FORWARD(round, hn::Round)
WEFT_FORWARD(is_negative, hn::IsNegative)
WEFT_FORWARD(lesser, beats_or_second<false>)
WEFT_FORWARD(greater, beats_or_second<true>)
WEFT_FORWARD(mul_add, hn::MulAdd)
WEFT_FORWARD(neg_mul_add, hn::NegMulAdd)
WEFT_FORWARD(scale_natively, hn::MulByFloorPow2)
WEFT_FORWARD(select, hn::IfThenElse)
WEFT_FORWARD(both, hn::And)
WEFT_FORWARD(either, hn::Or)
WEFT_FORWARD(invert, hn::Not)
#undef WEFT_FORWARD

template <class D>
constexpr bool has_fma(D) {
  return HWY_NATIVE_FMA;
}

// Highway's emulation of the instruction covers every exponent, at three times the cost of ours.
template <class D>
constexpr bool has_scale(D) {
  return HWY_TARGET <= HWY_AVX3;
}

template <class D>
HWY_INLINE Vec<D> splat(D d, double value) {
  return hn::Set(d, static_cast<LaneOf<D>>(value));
}

template <class V>
HWY_INLINE auto bits_of(V x) {
  return hn::BitCast(hn::RebindToUnsigned<hn::DFromV<V>>(), x);
}

template <int kCount, class V>
HWY_INLINE V shift_left(V bits) {
  return hn::ShiftLeft<kCount>(bits);
}

template <int kCount, class V>
HWY_INLINE V shift_right(V bits) {
  return hn::ShiftRight<kCount>(bits);
}

template <class D, class... V>
HWY_INLINE bool patch_if_any(D d, Mask<D> mask, V&...) {
  return HWY_UNLIKELY(!hn::AllFalse(d, mask));
}

// Out of line, so that the callers' loops stay small.
template <class T, size_t kLanes>
HWY_NOINLINE void apply_libm(ScalarOp op, std::array<T, kLanes>& lanes) {
  for (T& lane : lanes) {
    const double x = lane;
    lane = static_cast<T>(op == ScalarOp::kSin   ? std::sin(x)
                          : op == ScalarOp::kCos ? std::cos(x)
                                                 : std::tan(x));
  }
}

template <class D>
HWY_INLINE Vec<D> by_libm(D d, ScalarOp op, Vec<D> x) {
  std::array<LaneOf<D>, hn::MaxLanes(D())> lanes;
  hn::StoreU(x, d, lanes.data());
  apply_libm(op, lanes);
  return hn::LoadU(d, lanes.data());
}

#include "weft/array/elementary/functions-inl.h"

#undef WEFT_LANE_INLINE

}  // namespace weft::detail::cpu::HWY_NAMESPACE::math
HWY_AFTER_NAMESPACE();

#endif
