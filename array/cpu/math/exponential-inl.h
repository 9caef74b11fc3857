// exp, exp2 and expm1.

#if defined(WEFT_ARRAY_CPU_MATH_EXPONENTIAL_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_ARRAY_CPU_MATH_EXPONENTIAL_INL_H_
#undef WEFT_ARRAY_CPU_MATH_EXPONENTIAL_INL_H_
#else
#define WEFT_ARRAY_CPU_MATH_EXPONENTIAL_INL_H_
#endif

#include <array>
#include <numbers>

#include "hwy/highway.h"
#include "weft/array/cpu/math/arithmetic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE::math {

// (e^r - 1 - r) / r^2 for |r| <= 0.347.
template <class D>
inline constexpr auto kExpSeries = by_type<D>(
    std::array{0.49999997f, 0.16666548f, 0.041667346f, 0.008366781f, 0.0013860886f},
    std::array{0.5000000000000006, 0.166666666666667, 0.04166666666657801, 0.008333333333272058,
               0.0013888888930802031, 0.00019841270014357023, 2.4801506559620824e-05,
               2.7557143790314214e-06, 2.7625409970501993e-07, 2.5131205799534272e-08});

// e^x and 2^x overflow, or vanish, well before |x| reaches this, and `scale` still copes.
template <class D>
inline constexpr double kExpLimit = by_type<D>(160, 1200);

// x = n ln 2 + r, for an integer n and |r| <= ln 2 / 2.
template <class D>
struct Octaves {
  hn::Vec<D> n;
  hn::Vec<D> r;
};

// Needs |x| <= kExpLimit.
template <class D>
HWY_INLINE Octaves<D> to_octaves(D d, hn::Vec<D> x) {
  const auto n = round_product(d, x, std::numbers::log2e);
  return {n, hn::NegMulAdd(n, splat(d, kLn2Lo<D>), hn::NegMulAdd(n, splat(d, kLn2Hi<D>), x))};
}

template <class D>
HWY_INLINE hn::Vec<D> clamp_exponent(D d, hn::Vec<D> x) {
  return at_least(d, at_most(d, x, kExpLimit<D>), -kExpLimit<D>);
}

// e^r - 1 for |r| <= ln 2 / 2.
template <class D>
HWY_INLINE hn::Vec<D> expm1_reduced(D d, hn::Vec<D> r) {
  return hn::MulAdd(r * r, polynomial(d, r, kExpSeries<D>), r);
}

template <class D>
HWY_INLINE hn::Vec<D> exp(D d, hn::Vec<D> x) {
  const auto [n, r] = to_octaves(d, clamp_exponent(d, x));
  return scale(d, splat(d, 1) + expm1_reduced(d, r), n);
}

template <class D>
HWY_INLINE hn::Vec<D> exp2(D d, hn::Vec<D> x) {
  const auto clamped = clamp_exponent(d, x);
  const auto n = hn::Round(clamped);
  const auto r = (clamped - n) * splat(d, std::numbers::ln2);
  return scale(d, splat(d, 1) + expm1_reduced(d, r), n);
}

// 2^n (e^r - 1 + 1 - 2^-n), a form that overflows only when the result does.
template <class D>
HWY_INLINE hn::Vec<D> expm1(D d, hn::Vec<D> x) {
  const auto [n, r] = to_octaves(d, at_least(d, at_most(d, x, kExpLimit<D>), -64));
  const auto offset = splat(d, 1) - power_of_two(d, hn::Neg(at_most(d, n, 64)));
  return hn::CopySign(scale(d, expm1_reduced(d, r) + offset, n), x);
}

}  // namespace weft::detail::cpu::HWY_NAMESPACE::math
HWY_AFTER_NAMESPACE();

#endif
