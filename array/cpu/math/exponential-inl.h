// exp, exp2 and expm1.

#if defined(WEFT_ARRAY_CPU_MATH_EXPONENTIAL_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_ARRAY_CPU_MATH_EXPONENTIAL_INL_H_
#undef WEFT_ARRAY_CPU_MATH_EXPONENTIAL_INL_H_
#else
#define WEFT_ARRAY_CPU_MATH_EXPONENTIAL_INL_H_
#endif

#include <numbers>

#include "hwy/highway.h"
#include "weft/array/cpu/math/arithmetic-inl.h"
#include "weft/array/series/series.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE::math {

// `scale` still copes with this.
template <class D>
inline constexpr double kExpLimit = by_type<D>(series::kExpLimit);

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
  return hn::MulAdd(r * r, polynomial(d, r, series::kExpSeries), r);
}

template <class D>
HWY_INLINE hn::Vec<D> exp(D d, hn::Vec<D> x) {
  // Where `scale` is no single instruction, a normal result gets the same bits with less work.
  if (HWY_TARGET > HWY_AVX3 &&
      HWY_LIKELY(hn::AllTrue(d, hn::Abs(x) < splat(d, by_type<D>(87, 708))))) {
    const auto [n, r] = to_octaves(d, x);
    const auto power = power_of_two(d, n);
    // Unfused, the product could be subnormal, and so be rounded twice.
    if constexpr (!HWY_NATIVE_FMA) return (splat(d, 1) + expm1_reduced(d, r)) * power;
    return hn::MulAdd(expm1_reduced(d, r), power, power);
  }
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
