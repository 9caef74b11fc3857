// asin, acos, atan and atan2.

#if defined(WEFT_ARRAY_CPU_MATH_INVERSE_TRIGONOMETRIC_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_ARRAY_CPU_MATH_INVERSE_TRIGONOMETRIC_INL_H_
#undef WEFT_ARRAY_CPU_MATH_INVERSE_TRIGONOMETRIC_INL_H_
#else
#define WEFT_ARRAY_CPU_MATH_INVERSE_TRIGONOMETRIC_INL_H_
#endif

#include <array>
#include <numbers>

#include "hwy/highway.h"
#include "weft/array/cpu/math/arithmetic-inl.h"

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
  // (asin(s) - s) / s^3 as a function of s^2, for |s| <= 1/2.
  static constexpr auto kSeries =
      by_type<D>(std::array{0.16666754f, 0.07495254f, 0.045475762f, 0.024153098f, 0.042210903f},
                 std::array{0.16666666666665383, 0.07500000000342916, 0.04464285682358692,
                            0.03038195932681802, 0.02237175363394358, 0.01735976937474284,
                            0.013884616143773953, 0.012173159989927594, 0.006511382446813939,
                            0.019572423982777722, -0.01629169522492965, 0.031957299757814785});
  const auto half = splat(d, 0.5);
  const auto z = hn::IfThenElse(central, x * x, hn::NegMulAdd(hn::Abs(x), half, half));
  const auto root = hn::Sqrt(z);
  const auto leading = hn::IfThenElse(central, hn::Abs(x), root + root);
  return hn::MulAdd(leading * z, polynomial(d, z, kSeries), leading);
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
  // (atan(t) - t) / t^3 as a function of t^2, for |t| <= 1.
  static constexpr auto kSeries =
      by_type<D>(std::array{-0.33333153f, 0.19993767f, -0.14211008f, 0.10665822f, -0.07551839f,
                            0.043207604f, -0.016365409f, 0.002920085f},
                 std::array{-0.3333333333333307,     0.19999999999951756,    -0.14285714282588588,
                            0.11111111007357419,     -0.09090907008072249,   0.0769227989206438,
                            -0.06666404448416324,    0.05880529951766275,    -0.05253527390115541,
                            0.04722350304534317,     -0.04219248285321409,   0.03664324683796088,
                            -0.029905868659035533,   0.02198720356185739,    -0.013902670932052717,
                            0.007197930451520439,    -0.0028856207889972644, 0.0008315590927692352,
                            -0.00015221003122197223, 1.3229786378209637e-05});
  const auto t = hn::IfThenElse(y > x, x, y) / hn::IfThenElse(y > x, y, x);
  const auto z = t * t;
  return hn::IfThenElse(y == x, splat(d, std::numbers::pi / 4),
                        hn::MulAdd(t * z, polynomial(d, z, kSeries), t));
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
