// pow, as e^(y log x). The exponential magnifies an error in the logarithm several hundredfold, so
// both are carried in extra precision.

#if defined(WEFT_ARRAY_CPU_MATH_POWER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_ARRAY_CPU_MATH_POWER_INL_H_
#undef WEFT_ARRAY_CPU_MATH_POWER_INL_H_
#else
#define WEFT_ARRAY_CPU_MATH_POWER_INL_H_
#endif

#include <numbers>

#include "hwy/highway.h"
#include "weft/array/cpu/math/arithmetic-inl.h"
#include "weft/array/cpu/math/exponential-inl.h"
#include "weft/array/cpu/math/logarithm-inl.h"
#include "weft/array/series/series.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE::math {

// log(x) to about a dozen bits more than a lane holds. Where it is not finite, only `hi` is valid.
// It is exponent ln 2 + 2 atanh(s), with s = fraction / (2 + fraction).
template <class D>
HWY_INLINE Wide<D> wide_log(D d, hn::Vec<D> x) {
  const auto two_thirds_lo = splat(d, by_type<D>(-0x1.555556p-26, 0x1.5555555555555p-55));
  const auto two = splat(d, 2);
  const auto [exponent, fraction] = decompose(d, x);

  const auto divisor = exact_sum(d, two, fraction);
  const auto reciprocal = splat(d, 1) / divisor.hi;
  const auto s = fraction * reciprocal;
  const auto s_lo = hn::NegMulAdd(s, divisor.lo, residual(d, fraction, s, divisor.hi)) * reciprocal;

  // 2 atanh(s) = 2 s + s^3 factor.
  const auto z = exact_product(d, s, s);
  const auto cube = exact_product(d, z.hi, s);
  const auto factor =
      exact_sum(d, splat(d, 2.0 / 3),
                hn::MulAdd(z.hi, polynomial(d, z.hi, series::kFineLogSeries), two_thirds_lo));
  const auto tail = exact_product(d, cube.hi, factor.hi);
  const auto series = exact_sum(d, s + s, tail.hi);
  const auto total = exact_sum(d, exponent * splat(d, kLn2Hi<D>), series.hi);

  // Each error so far counts to first order. The slope of 2 atanh(s) is 2 (1 + z + z^2 + ...).
  const auto slope = hn::MulAdd(hn::MulAdd(z.hi, z.hi, z.hi), two, two);
  auto lo = hn::MulAdd(cube.hi, factor.lo, tail.lo);
  lo = hn::MulAdd(hn::MulAdd(z.lo, s, cube.lo), factor.hi, lo);
  lo = hn::MulAdd(s_lo, slope, lo) + (series.lo + total.lo);
  return {total.hi, hn::MulAdd(exponent, splat(d, kLn2Lo<D>), lo)};
}

// e^x, close enough before its last rounding that a representable result comes out exact.
template <class D>
HWY_INLINE hn::Vec<D> wide_exp(D d, Wide<D> x) {
  const auto hi = clamp_exponent(d, x.hi);
  const auto lo = hn::IfThenElseZero(hi == x.hi, x.lo);
  const auto n = round_product(d, hi, std::numbers::log2e);
  // Where the first term is the smaller, r is so tiny that an inexact r.lo does no harm.
  const auto r = exact_sum(d, hn::NegMulAdd(n, splat(d, kLn2Hi<D>), hi),
                           hn::NegMulAdd(n, splat(d, kLn2Lo<D>), lo));
  const auto linear = exact_sum(d, splat(d, 1), r.hi);
  const auto rest = hn::MulAdd(r.hi * r.hi, polynomial(d, r.hi, series::kFineExpSeries),
                               hn::MulAdd(r.lo, linear.hi, linear.lo));
  return scale(d, linear.hi + rest, n);
}

template <class D>
HWY_INLINE hn::Vec<D> pow(D d, hn::Vec<D> x, hn::Vec<D> y) {
  const auto zero = hn::Zero(d);
  const auto one = splat(d, 1);
  const auto logarithm = wide_log(d, hn::Abs(x));
  const auto product = exact_product(d, y, logarithm.hi);
  // Here the product may be zero times infinity or NaN, and C still wants 1.
  const auto trivial = hn::Or(hn::Abs(x) == one, y == zero);
  const auto magnitude = hn::IfThenElse(
      trivial, one, wide_exp(d, {product.hi, hn::MulAdd(y, logarithm.lo, product.lo)}));
  // Only a shortcut: what follows leaves the lanes without a sign bit as they are.
  if (hn::AllFalse(d, hn::IsNegative(x))) return magnitude;

  const auto half = y * splat(d, 0.5);
  const auto integer = hn::Round(y) == y;
  const auto odd = hn::AndNot(hn::Round(half) == half, integer);
  const auto complex = hn::AndNot(integer, hn::And(x < zero, hn::IsFinite(x)));
  return hn::IfThenElse(complex, hn::NaN(d), flip_sign(d, magnitude, hn::IfThenElseZero(odd, x)));
}

}  // namespace weft::detail::cpu::HWY_NAMESPACE::math
HWY_AFTER_NAMESPACE();

#endif
