// The error function.

#if defined(WEFT_ARRAY_CPU_MATH_ERF_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_ARRAY_CPU_MATH_ERF_INL_H_
#undef WEFT_ARRAY_CPU_MATH_ERF_INL_H_
#else
#define WEFT_ARRAY_CPU_MATH_ERF_INL_H_
#endif

#include "hwy/highway.h"
#include "weft/array/cpu/math/arithmetic-inl.h"
#include "weft/array/cpu/math/exponential-inl.h"
#include "weft/array/series/series.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE::math {

// erf(a) = 1 - e^-g, where g = -log(erfc(a)) is smooth enough for one polynomial to cover every a.
template <class D>
HWY_INLINE hn::Vec<D> erf(D d, hn::Vec<D> x) {
  const auto a = at_most(d, hn::Abs(x), by_type<D>(series::kErfSaturation));
  const auto [n, r] = to_octaves(d, hn::NegMulSub(a, polynomial(d, a, series::kErfSeries), a));
  const auto power = power_of_two(d, n);
  return hn::CopySign(hn::MulAdd(power, expm1_reduced(d, r), power - splat(d, 1)), x);
}

}  // namespace weft::detail::cpu::HWY_NAMESPACE::math
HWY_AFTER_NAMESPACE();

#endif
