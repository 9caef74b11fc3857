// sin, cos and tan.

#if defined(WEFT_ARRAY_CPU_MATH_TRIGONOMETRIC_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_ARRAY_CPU_MATH_TRIGONOMETRIC_INL_H_
#undef WEFT_ARRAY_CPU_MATH_TRIGONOMETRIC_INL_H_
#else
#define WEFT_ARRAY_CPU_MATH_TRIGONOMETRIC_INL_H_
#endif

#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>

#include "hwy/highway.h"
#include "weft/array/cpu/math/arithmetic-inl.h"
#include "weft/array/series/series.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE::math {

// Three parts of pi / 2 reduce angles up to this accurately. Larger ones go to libm.
template <class D>
inline constexpr double kLargestAngle = by_type<D>(0x1p20, 0x1p40);

// |x| = n pi / 2 + r, for an integer n and |r| not much over pi / 4.
template <class D>
struct Quadrant {
  hn::Vec<D> odd;    // Its sign bit is bit 0 of n.
  hn::Vec<D> lower;  // Its sign bit is bit 1 of n.
  hn::Vec<D> sin_r;
  hn::Vec<D> cos_r;
};

template <class D>
HWY_INLINE Quadrant<D> to_quadrant(D d, hn::Vec<D> x) {
  constexpr int kSignBit = 8 * sizeof(hn::TFromD<D>) - 1;

  const auto rounder = splat(d, kRounder<D>);
  const auto rounded = hn::MulAdd(hn::Abs(x), splat(d, 2 / std::numbers::pi), rounder);
  const auto n = rounded - rounder;
  auto r = residual(d, hn::Abs(x), n, hn::Set(d, kHalfPi<D>[0]));
  r = residual(d, r, n, hn::Set(d, kHalfPi<D>[1]));
  r = hn::NegMulAdd(n, hn::Set(d, kHalfPi<D>[2]), r);
  const auto z = r * r;
  return {hn::BitCast(d, hn::ShiftLeft<kSignBit>(bits_of(rounded))),
          hn::BitCast(d, hn::ShiftLeft<kSignBit - 1>(bits_of(rounded))),
          hn::MulAdd(r * z, polynomial(d, z, series::kSinSeries), r),
          hn::MulAdd(z, polynomial(d, z, series::kCosSeries), splat(d, 1))};
}

// Out of line, so that the callers' loops stay small.
template <class T>
HWY_NOINLINE void patch_huge_lanes(const T* x, T* result, size_t count, double (*libm)(double)) {
  for (size_t i = 0; i < count; ++i) {
    if (std::abs(x[i]) > kLargestAngle<hn::ScalableTag<T>>) result[i] = static_cast<T>(libm(x[i]));
  }
}

// Replaces `result` by libm(x) in the lanes where x is too large for `to_quadrant`.
template <class D>
HWY_INLINE hn::Vec<D> patch_huge(D d, hn::Vec<D> x, hn::Vec<D> result, double (*libm)(double)) {
  if (HWY_LIKELY(hn::AllFalse(d, hn::Abs(x) > splat(d, kLargestAngle<D>)))) return result;
  std::array<hn::TFromD<D>, hn::MaxLanes(D())> angles;
  std::array<hn::TFromD<D>, hn::MaxLanes(D())> results;
  hn::StoreU(x, d, angles.data());
  hn::StoreU(result, d, results.data());
  patch_huge_lanes(angles.data(), results.data(), hn::Lanes(d), libm);
  return hn::LoadU(d, results.data());
}

template <class D>
HWY_INLINE hn::Vec<D> sin(D d, hn::Vec<D> x) {
  const auto q = to_quadrant(d, x);
  const auto value = hn::IfNegativeThenElse(q.odd, q.cos_r, q.sin_r);
  return patch_huge(d, x, flip_sign(d, value, hn::Xor(q.lower, x)), std::sin);
}

template <class D>
HWY_INLINE hn::Vec<D> cos(D d, hn::Vec<D> x) {
  const auto q = to_quadrant(d, x);
  const auto value = hn::IfNegativeThenElse(q.odd, q.sin_r, q.cos_r);
  return patch_huge(d, x, flip_sign(d, value, hn::Xor(q.lower, q.odd)), std::cos);
}

template <class D>
HWY_INLINE hn::Vec<D> tan(D d, hn::Vec<D> x) {
  const auto q = to_quadrant(d, x);
  const auto value = hn::IfNegativeThenElse(q.odd, q.cos_r, q.sin_r) /
                     hn::IfNegativeThenElse(q.odd, q.sin_r, q.cos_r);
  return patch_huge(d, x, flip_sign(d, value, hn::Xor(q.odd, x)), std::tan);
}

}  // namespace weft::detail::cpu::HWY_NAMESPACE::math
HWY_AFTER_NAMESPACE();

#endif
