// log, log2, log10 and log1p.

#if defined(WEFT_ARRAY_CPU_MATH_LOGARITHM_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_ARRAY_CPU_MATH_LOGARITHM_INL_H_
#undef WEFT_ARRAY_CPU_MATH_LOGARITHM_INL_H_
#else
#define WEFT_ARRAY_CPU_MATH_LOGARITHM_INL_H_
#endif

#include <numbers>

#include "hwy/highway.h"
#include "weft/array/cpu/math/arithmetic-inl.h"
#include "weft/array/series/series.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE::math {

// x = 2^exponent (1 + fraction), with 1 + fraction in [sqrt(1/2), sqrt(2)).
template <class D>
struct Decomposed {
  hn::Vec<D> exponent;
  hn::Vec<D> fraction;
};

// The fraction is always finite. Where log(x) is not, the exponent equals log(x), so special
// values reach a caller's result by ordinary arithmetic.
template <class D>
HWY_INLINE Decomposed<D> decompose(D d, hn::Vec<D> x) {
  const auto rounder = splat(d, kRounder<D>);
  const auto smallest = splat(d, Limits<D>::min());
  const auto infinity = hn::Inf(d);
  auto bias = splat(d, kRounder<D> + kExponentBias<D>);
  if (HWY_UNLIKELY(!hn::AllTrue(d, hn::And(x >= smallest, x < infinity)))) {
    bias = hn::IfThenElse(x < smallest, bias + splat(d, 64), bias);
    bias = hn::IfThenElse(x == hn::Zero(d), infinity, bias);
    bias = hn::IfThenElse(x == infinity, hn::Neg(infinity), bias);
    bias = hn::IfThenElse(x >= hn::Zero(d), bias, hn::NaN(d));
    x = hn::IfThenElse(x < smallest, x * splat(d, 0x1p64), x);
  }
  // The offset makes a significand of sqrt(2) or more carry into the exponent field.
  const auto one = splat(d, 1);
  const auto lowest = bits_of(splat(d, std::numbers::sqrt2 / 2));
  const auto bits = bits_of(x) + (bits_of(one) - lowest);
  const auto exponent = hn::Or(hn::ShiftRight<kMantissaBits<D>>(bits), bits_of(rounder));
  const auto significand = hn::AndNot(bits_of(hn::Neg(infinity)), bits) + lowest;
  return {hn::BitCast(d, exponent) - bias, hn::BitCast(d, significand) - one};
}

// log(1 + f) for a fraction from `decompose`. With s = f / (2 + f) it is 2 atanh(s), and since
// 2 s = f - s f, the rounding of s touches only a small correction to f.
template <class D>
HWY_INLINE hn::Vec<D> log1p_reduced(D d, hn::Vec<D> f) {
  const auto s = f / (f + splat(d, 2));
  const auto z = s * s;
  return hn::NegMulAdd(s, hn::NegMulAdd(z, polynomial(d, z, series::kLogSeries), f), f);
}

template <class D>
HWY_INLINE hn::Vec<D> log(D d, hn::Vec<D> x) {
  const auto [exponent, fraction] = decompose(d, x);
  return hn::MulAdd(exponent, splat(d, std::numbers::ln2), log1p_reduced(d, fraction));
}

template <class D>
HWY_INLINE hn::Vec<D> log2(D d, hn::Vec<D> x) {
  const auto [exponent, fraction] = decompose(d, x);
  return hn::MulAdd(log1p_reduced(d, fraction), splat(d, std::numbers::log2e), exponent);
}

template <class D>
HWY_INLINE hn::Vec<D> log10(D d, hn::Vec<D> x) {
  const auto hi = splat(d, by_type<D>(series::kLog10Of2Hi));
  const auto lo = splat(d, by_type<D>(series::kLog10Of2Lo));
  const auto [exponent, fraction] = decompose(d, x);
  const auto rest =
      hn::MulAdd(log1p_reduced(d, fraction), splat(d, std::numbers::log10e), exponent * lo);
  return hn::MulAdd(exponent, hi, rest);
}

template <class D>
HWY_INLINE hn::Vec<D> log1p(D d, hn::Vec<D> x) {
  const auto sum = exact_sum(d, splat(d, 1), x);
  const auto [exponent, fraction] = decompose(d, sum.hi);
  // What rounding took from 1 + x goes back into the fraction, unless it is negligible.
  const auto lost = hn::IfThenElseZero(hn::Abs(exponent) < splat(d, kMantissaBits<D>),
                                       sum.lo * power_of_two(d, hn::Neg(exponent)));
  const auto rest = log1p_reduced(d, fraction + lost);
  return hn::CopySign(hn::MulAdd(exponent, splat(d, std::numbers::ln2), rest), x);
}

}  // namespace weft::detail::cpu::HWY_NAMESPACE::math
HWY_AFTER_NAMESPACE();

#endif
