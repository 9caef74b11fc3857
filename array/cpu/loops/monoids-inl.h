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

// NaN wins. Between zeros of opposite sign the second wins, on every instruction set.
template <bool kIsMaximum>
struct Extremum {
  template <class T, class Limits = std::numeric_limits<T>>
  static constexpr T kIdentity =
      Limits::has_infinity ? (kIsMaximum ? -Limits::infinity() : Limits::infinity())
                           : (kIsMaximum ? Limits::min() : Limits::max());

  template <class D, class V>
  HWY_INLINE static V apply(D, V a, V b) {
    if constexpr (hwy::IsFloat<hn::TFromD<D>>()) {
      const V larger_or_second = hn::IfThenElse(kIsMaximum ? hn::Gt(a, b) : hn::Lt(a, b), a, b);
      return hn::IfThenElse(hn::IsNaN(a), a, larger_or_second);
    } else {
      return kIsMaximum ? hn::Max(a, b) : hn::Min(a, b);
    }
  }
};
using Maximum = Extremum<true>;
using Minimum = Extremum<false>;

}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
