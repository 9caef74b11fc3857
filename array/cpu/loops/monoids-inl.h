// The associative ops, which maps and reductions share. Included once for each Highway target.

#if defined(WEFT_ARRAY_CPU_LOOPS_MONOIDS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_ARRAY_CPU_LOOPS_MONOIDS_INL_H_
#undef WEFT_ARRAY_CPU_LOOPS_MONOIDS_INL_H_
#else
#define WEFT_ARRAY_CPU_LOOPS_MONOIDS_INL_H_
#endif

#include <limits>

#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

struct Add {
  template <class T>
  static constexpr T kIdentity = 0;

  template <class D, class V>
  HWY_INLINE static V apply(D, V a, V b) {
    return hn::Add(a, b);
  }
};

struct Multiply {
  template <class T>
  static constexpr T kIdentity = 1;

  template <class D, class V>
  HWY_INLINE static V apply(D, V a, V b) {
    return hn::Mul(a, b);
  }
};

// The larger or smaller of two, or the second if they are equal or either is NaN.
template <bool kIsMaximum, class V>
HWY_INLINE V beats_or_second(V a, V b) {
  // That is what x86's own instructions do.
  if constexpr (HWY_ARCH_X86 || !hwy::IsFloat<hn::TFromV<V>>()) {
    return kIsMaximum ? hn::Max(a, b) : hn::Min(a, b);
  } else {
    return hn::IfThenElse(kIsMaximum ? hn::Gt(a, b) : hn::Lt(a, b), a, b);
  }
}

// Only the first operand is tested for NaN, so a fold that puts its running value second does not
// wait for that test.
template <bool kIsMaximum, bool kNanWins>
struct Extremum {
  template <class T, class Limits = std::numeric_limits<T>>
  static constexpr T kIdentity =
      !kNanWins              ? Limits::quiet_NaN()
      : Limits::has_infinity ? (kIsMaximum ? -Limits::infinity() : Limits::infinity())
                             : (kIsMaximum ? Limits::min() : Limits::max());

  template <class D, class V>
  HWY_INLINE static V apply(D, V a, V b) {
    if constexpr (!hwy::IsFloat<hn::TFromD<D>>()) {
      return beats_or_second<kIsMaximum>(a, b);
    } else if constexpr (kNanWins) {
      return hn::IfThenElse(hn::IsNaN(a), a, beats_or_second<kIsMaximum>(a, b));
    } else {
      return hn::IfThenElse(hn::IsNaN(a), b, beats_or_second<kIsMaximum>(b, a));
    }
  }
};
using Maximum = Extremum<true, true>;
using Minimum = Extremum<false, true>;
template <class T>
using Fmax = Extremum<true, !hwy::IsFloat<T>()>;
template <class T>
using Fmin = Extremum<false, !hwy::IsFloat<T>()>;

}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
