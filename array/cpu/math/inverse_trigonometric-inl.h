// asin, acos, atan and atan2.

#if defined(WEFT_ARRAY_CPU_MATH_INVERSE_TRIGONOMETRIC_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_ARRAY_CPU_MATH_INVERSE_TRIGONOMETRIC_INL_H_
#undef WEFT_ARRAY_CPU_MATH_INVERSE_TRIGONOMETRIC_INL_H_
#else
#define WEFT_ARRAY_CPU_MATH_INVERSE_TRIGONOMETRIC_INL_H_
#endif

#include <numbers>

#include "hwy/highway.h"
#include "weft/array/cpu/math/arithmetic-inl.h"
#include "weft/array/series/series.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE::math {

// quarter_turns * pi / 2 - angle.
template <class D>
HWY_INLINE hn::Vec<D> subtract_from_turns(D d, double quarter_turns, hn::Vec<D> angle) {
  return splat(d, quarter_turns * kHalfPi<D>[0]) -
         (angle - splat(d, quarter_turns * kHalfPi<D>[1]));
}

// The direction of the point (x, y >= 0), given its angle with the nearer axis, which is the y axis
// in the lanes of `steep`.
template <class D>
HWY_INLINE hn::Vec<D> direction(D d, hn::Vec<D> x, hn::Mask<D> steep, hn::Vec<D> angle) {
  return hn::IfThenElse(steep, subtract_from_turns(d, 1, flip_sign(d, angle, x)),
                        hn::IfNegativeThenElse(x, subtract_from_turns(d, 2, angle), angle));
}

// asin(|x|) in the lanes of `central`, which are those where |x| <= 1/2, and acos(|x|) in the rest.
// The second is 2 asin(sqrt((1 - |x|) / 2)), so one short series serves both.
template <class D>
HWY_INLINE hn::Vec<D> asin_or_acos(D d, hn::Vec<D> x, hn::Mask<D> central) {
  const auto half = splat(d, 0.5);
  const auto z = hn::IfThenElse(central, x * x, hn::NegMulAdd(hn::Abs(x), half, half));
  const auto root = hn::Sqrt(z);
  const auto leading = hn::IfThenElse(central, hn::Abs(x), root + root);
  return hn::MulAdd(leading * z, polynomial(d, z, series::kAsinSeries), leading);
}

template <class D>
HWY_INLINE hn::Vec<D> asin(D d, hn::Vec<D> x) {
  const auto central = hn::Abs(x) <= splat(d, 0.5);
  const auto angle = asin_or_acos(d, x, central);
  return flip_sign(d, hn::IfThenElse(central, angle, subtract_from_turns(d, 1, angle)), x);
}

template <class D>
HWY_INLINE hn::Vec<D> acos(D d, hn::Vec<D> x) {
  const auto central = hn::Abs(x) <= splat(d, 0.5);
  return direction(d, x, central, asin_or_acos(d, x, central));
}

// atan(min(x, y) / max(x, y)) for x, y >= 0. Equal operands give pi / 4, even zeros and infinities.
template <class D>
HWY_INLINE hn::Vec<D> angle_to_nearer_axis(D d, hn::Vec<D> y, hn::Vec<D> x) {
  const auto t = hn::IfThenElse(y > x, x, y) / hn::IfThenElse(y > x, y, x);
  const auto z = t * t;
  return hn::IfThenElse(y == x, splat(d, std::numbers::pi / 4),
                        hn::MulAdd(t * z, polynomial(d, z, series::kAtanSeries), t));
}

template <class D>
HWY_INLINE hn::Vec<D> atan(D d, hn::Vec<D> x) {
  const auto one = splat(d, 1);
  const auto angle = angle_to_nearer_axis(d, hn::Abs(x), one);
  return flip_sign(d, direction(d, one, hn::Abs(x) > one, angle), x);
}

template <class D>
HWY_INLINE hn::Vec<D> atan2(D d, hn::Vec<D> y, hn::Vec<D> x) {
  const auto origin = hn::And(x == hn::Zero(d), y == hn::Zero(d));
  const auto angle = hn::IfThenZeroElse(origin, angle_to_nearer_axis(d, hn::Abs(y), hn::Abs(x)));
  return flip_sign(d, direction(d, x, hn::Abs(y) > hn::Abs(x), angle), y);
}

}  // namespace weft::detail::cpu::HWY_NAMESPACE::math
HWY_AFTER_NAMESPACE();

#endif
