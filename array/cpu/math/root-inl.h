// cbrt and hypot.

#if defined(WEFT_ARRAY_CPU_MATH_ROOT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_ARRAY_CPU_MATH_ROOT_INL_H_
#undef WEFT_ARRAY_CPU_MATH_ROOT_INL_H_
#else
#define WEFT_ARRAY_CPU_MATH_ROOT_INL_H_
#endif

#include <array>

#include "hwy/highway.h"
#include "weft/array/cpu/math/arithmetic-inl.h"
#include "weft/array/cpu/math/logarithm-inl.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE::math {

// Exact for perfect cubes.
template <class D>
HWY_INLINE hn::Vec<D> cbrt(D d, hn::Vec<D> x) {
  // cbrt(1 + f) for -0.293 <= f <= 0.415, to over a third of the lane's precision.
  static constexpr auto kEstimate = by_type<D>(
      std::array{0.99989086f, 0.33890948f, -0.10756364f},
      std::array{0.9999998763969261, 0.3333356421075802, -0.11108605129072112, 0.06158535101625208,
                 -0.04184229021603234, 0.03318125739920681, -0.01988398958084361});
  // The parabola through cbrt(2^k) at k = -1, 0 and 1.
  static constexpr std::array<hn::TFromD<D>, 3> kRootOfPower = {1, 0.2331102619553867,
                                                                0.02681078793948645};

  // |x| = 2^(3 n) m, where m = 2^k (1 + fraction).
  const auto [exponent, fraction] = decompose(d, hn::Abs(x));
  const auto three = splat(d, 3);
  const auto n = round_product(d, exponent, 1.0 / 3);
  const auto k = hn::NegMulAdd(n, three, exponent);
  const auto m = (fraction + splat(d, 1)) * power_of_two(d, k);
  const auto y = polynomial(d, fraction, kEstimate) * polynomial(d, k, kRootOfPower);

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
