// sinh, cosh, tanh and their inverses.

#if defined(WEFT_ARRAY_CPU_MATH_HYPERBOLIC_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_ARRAY_CPU_MATH_HYPERBOLIC_INL_H_
#undef WEFT_ARRAY_CPU_MATH_HYPERBOLIC_INL_H_
#else
#define WEFT_ARRAY_CPU_MATH_HYPERBOLIC_INL_H_
#endif

#include <numbers>

#include "hwy/highway.h"
#include "weft/array/cpu/math/arithmetic-inl.h"
#include "weft/array/cpu/math/exponential-inl.h"
#include "weft/array/cpu/math/logarithm-inl.h"
#include "weft/array/series/series.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE::math {

// (e^|x| + kSign e^-|x|) / 2. With |x| = n ln 2 + r and q = kSign 4^-n, that is
// 2^(n - 1) ((1 + q) cosh(r) + (1 - q) sinh(r)), which needs no division and overflows only when
// the result does.
template <int kSign, class D>
HWY_INLINE hn::Vec<D> mean_of_exponentials(D d, hn::Vec<D> x) {
  const auto one = splat(d, 1);
  const auto [n, r] = to_octaves(d, at_most(d, hn::Abs(x), kExpLimit<D>));
  const auto z = r * r;
  const auto cosh_r_minus_1 = z * horner<0, 2>(d, z, by_type<D>(series::kExpSeries));
  const auto sinh_r = hn::MulAdd(r * z, horner<1, 2>(d, z, by_type<D>(series::kExpSeries)), r);
  const auto q = splat(d, kSign) * power_of_two(d, splat(d, -2) * at_most(d, n, 32));
  const auto sum = hn::MulAdd(one + q, cosh_r_minus_1, (one - q) * sinh_r) + (one + q);
  return scale(d, sum, n - one);
}

template <class D>
HWY_INLINE hn::Vec<D> sinh(D d, hn::Vec<D> x) {
  return flip_sign(d, mean_of_exponentials<-1>(d, x), x);
}

template <class D>
HWY_INLINE hn::Vec<D> cosh(D d, hn::Vec<D> x) {
  return mean_of_exponentials<1>(d, x);
}

// With |x| = n ln 2 / 2 + r, c = r coth(r) and h = (2^n - 1) / 2, the addition formula gives
// (h (c + r) + r) / (h (c + r) + c). The series for c is half as long as the exponential's.
template <class D>
HWY_INLINE hn::Vec<D> tanh(D d, hn::Vec<D> x) {
  const auto half = splat(d, 0.5);
  const auto a = at_most(d, hn::Abs(x), 32);
  const auto n = round_product(d, a, 2 * std::numbers::log2e);
  // One part of ln 2 is enough, because tanh flattens faster than the error grows.
  const auto r = hn::NegMulAdd(n, splat(d, std::numbers::ln2 / 2), a);
  const auto z = r * r;
  const auto c = hn::MulAdd(z, polynomial(d, z, series::kCothSeries), splat(d, 1));
  const auto h = hn::MulSub(power_of_two(d, n), half, half);
  return flip_sign(d, hn::MulAdd(h, c + r, r) / hn::MulAdd(h, c + r, c), x);
}

// log(1 + t), where t is made from the square of `a`. Well before that square overflows, asinh(a)
// and acosh(a) both become log(2 a), which is returned instead.
template <class D>
HWY_INLINE hn::Vec<D> log1p_unless_huge(D d, hn::Vec<D> t, hn::Vec<D> a) {
  const auto huge = a > splat(d, 0x1p56);
  return log1p(d, hn::IfThenElse(huge, a, t)) +
         hn::IfThenElseZero(huge, splat(d, std::numbers::ln2));
}

template <class D>
HWY_INLINE hn::Vec<D> asinh(D d, hn::Vec<D> x) {
  const auto one = splat(d, 1);
  const auto a = hn::Abs(x);
  const auto t = a + a * a / (one + hn::Sqrt(hn::MulAdd(a, a, one)));
  return flip_sign(d, log1p_unless_huge(d, t, a), x);
}

template <class D>
HWY_INLINE hn::Vec<D> acosh(D d, hn::Vec<D> x) {
  const auto excess = x - splat(d, 1);
  // Abs keeps the radicand negative, and so the result NaN, for x <= -1.
  const auto t = excess + hn::Sqrt(excess * (hn::Abs(x) + splat(d, 1)));
  return log1p_unless_huge(d, t, x);
}

template <class D>
HWY_INLINE hn::Vec<D> atanh(D d, hn::Vec<D> x) {
  const auto a = hn::Abs(x);
  return log1p(d, (a + a) / (splat(d, 1) - a)) * hn::CopySign(splat(d, 0.5), x);
}

}  // namespace weft::detail::cpu::HWY_NAMESPACE::math
HWY_AFTER_NAMESPACE();

#endif
