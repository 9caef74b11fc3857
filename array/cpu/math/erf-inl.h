// The error function.

#if defined(WEFT_ARRAY_CPU_MATH_ERF_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_ARRAY_CPU_MATH_ERF_INL_H_
#undef WEFT_ARRAY_CPU_MATH_ERF_INL_H_
#else
#define WEFT_ARRAY_CPU_MATH_ERF_INL_H_
#endif

#include <array>

#include "hwy/highway.h"
#include "weft/array/cpu/math/arithmetic-inl.h"
#include "weft/array/cpu/math/exponential-inl.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE::math {

// erf(a) = 1 - e^-g, where g = -log(erfc(a)) is smooth enough for one polynomial to cover every a.
template <class D>
HWY_INLINE hn::Vec<D> erf(D d, hn::Vec<D> x) {
  // The result rounds to 1 from here on.
  constexpr double kSaturation = by_type<D>(4, 6);
  // g / a - 1 for 0 <= a <= kSaturation.
  static constexpr auto kSeries = by_type<D>(
      std::array{0.12837917f, 0.63661957f, 0.1027763f, -0.019147776f, -0.00016961055f,
                 0.0016757953f, -0.0006374321f, 0.00011888095f, -9.390144e-06f},
      std::array{0.1283791670955125,      0.6366197723676105,      0.10277260330010017,
                 -0.01912844696373782,    -0.00020919522393841658, 0.0016962104920012913,
                 -0.0005901466596337928,  2.595476544994612e-05,   6.429094649952227e-05,
                 -2.9325034637344267e-05, 2.797702240517873e-06,   3.5629245637919564e-06,
                 -2.4284713296459806e-06, 8.529252212985226e-07,   -1.7372097268122495e-07,
                 8.232223886762385e-09,   7.823135652658196e-09,   -3.162322071227951e-09,
                 6.826658496255056e-10,   -9.567781560644395e-11,  8.737760921664991e-12,
                 -4.763610627569519e-13,  1.1821180129537645e-14});
  const auto a = at_most(d, hn::Abs(x), kSaturation);
  const auto [n, r] = to_octaves(d, hn::NegMulSub(a, polynomial(d, a, kSeries), a));
  const auto power = power_of_two(d, n);
  return hn::CopySign(hn::MulAdd(power, expm1_reduced(d, r), power - splat(d, 1)), x);
}

}  // namespace weft::detail::cpu::HWY_NAMESPACE::math
HWY_AFTER_NAMESPACE();

#endif
