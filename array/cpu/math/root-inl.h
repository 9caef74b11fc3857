// cbrt and hypot.

#if defined(WEFT_ARRAY_CPU_MATH_ROOT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_ARRAY_CPU_MATH_ROOT_INL_H_
#undef WEFT_ARRAY_CPU_MATH_ROOT_INL_H_
#else
#define WEFT_ARRAY_CPU_MATH_ROOT_INL_H_
#endif

#include "hwy/highway.h"
#include "weft/array/cpu/math/arithmetic-inl.h"
#include "weft/array/cpu/math/logarithm-inl.h"
#include "weft/array/series/series.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE::math {

// Exact for perfect cubes.
template <class D>
HWY_INLINE hn::Vec<D> cbrt(D d, hn::Vec<D> x) {
  // |x| = 2^(3 n) m, where m = 2^k (1 + fraction).
  const auto [exponent, fraction] = decompose(d, hn::Abs(x));
  const auto three = splat(d, 3);
  const auto n = round_product(d, exponent, 1.0 / 3);
  const auto k = hn::NegMulAdd(n, three, exponent);
  const auto m = (fraction + splat(d, 1)) * power_of_two(d, k);
  const auto y =
      polynomial(d, fraction, series::kCbrtSeries) * polynomial(d, k, series::kCbrtOfPowerSeries);

  // One step of Halley's method triples the number of correct digits.
  const auto square = exact_product(d, y, y);
  const auto error = hn::NegMulAdd(square.lo, y, residual(d, m, square.hi, y));
  const auto root = hn::MulAdd(y, error / hn::MulSub(three, m, error + error), y);
  return hn::IfThenElse(hn::IsFinite(exponent), flip_sign(d, root * power_of_two(d, n), x), x);
}

template <class D>
HWY_INLINE hn::Vec<D> hypot(D d, hn::Vec<D> x, hn::Vec<D> y) {
  // Operands outside [1 / kSafe, kSafe] are moved toward 1, so that their squares stay in range.
  constexpr double kSafe = by_type<D>(0x1p50, 0x1p400);
  constexpr double kShift = by_type<D>(0x1p100, 0x1p700);
  const auto size = hn::Abs(x) + hn::Abs(y);
  const auto large = size > splat(d, kSafe);
  const auto small = size < splat(d, 1 / kSafe);
  const auto up = splat(d, kShift);
  const auto down = splat(d, 1 / kShift);
  const auto factor = hn::IfThenElse(large, down, hn::IfThenElse(small, up, splat(d, 1)));
  const auto inverse = hn::IfThenElse(large, up, hn::IfThenElse(small, down, splat(d, 1)));
  const auto a = x * factor;
  const auto b = y * factor;
  // An infinity wins even over NaN.
  return hn::IfThenElse(hn::Or(hn::IsInf(x), hn::IsInf(y)), hn::Inf(d),
                        hn::Sqrt(a * a + b * b) * inverse);
}

}  // namespace weft::detail::cpu::HWY_NAMESPACE::math
HWY_AFTER_NAMESPACE();

#endif
