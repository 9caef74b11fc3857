// Exchanges of lanes between vectors. Included once for each Highway target.

#if defined(WEFT_ARRAY_CPU_LOOPS_SHUFFLE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_ARRAY_CPU_LOOPS_SHUFFLE_INL_H_
#undef WEFT_ARRAY_CPU_LOOPS_SHUFFLE_INL_H_
#else
#define WEFT_ARRAY_CPU_LOOPS_SHUFFLE_INL_H_
#endif

#include <cstddef>

#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class V>
struct Interleaved {
  V even;  // a0 b0 a2 b2 ...
  V odd;   // a1 b1 a3 b3 ...
};

// Of two vectors, seen as pieces of `kBytes`.
template <size_t kBytes, class D, class V>
HWY_INLINE Interleaved<V> interleave(D d, V a, V b) {
  if constexpr (2 * kBytes == hn::MaxLanes(D()) * sizeof(hn::TFromD<D>)) {
    return {hn::ConcatLowerLower(d, b, a), hn::ConcatUpperUpper(d, b, a)};
  } else if constexpr (kBytes == 16) {
    return {hn::InterleaveEvenBlocks(d, a, b), hn::InterleaveOddBlocks(d, a, b)};
  } else {
    const hn::Repartition<hwy::UnsignedFromSize<kBytes>, D> pieces;
    const auto first = hn::BitCast(pieces, a);
    const auto second = hn::BitCast(pieces, b);
    return {hn::BitCast(d, hn::InterleaveEven(pieces, first, second)),
            hn::BitCast(d, hn::InterleaveOdd(pieces, first, second))};
  }
}

// Of a square whose rows are these vectors.
template <class D, size_t kHalf = hn::MaxLanes(D()) / 2>
HWY_INLINE void transpose(hn::Vec<D>* rows) {
  constexpr size_t kRows = hn::MaxLanes(D());  // GCC unrolls no loop whose bound is a call.
  HWY_UNROLL(16)
  for (size_t i = 0; i < kRows; ++i) {
    if ((i & kHalf) != 0) continue;
    const auto [even, odd] =
        interleave<kHalf * sizeof(hn::TFromD<D>)>(D(), rows[i], rows[i + kHalf]);
    rows[i] = even;
    rows[i + kHalf] = odd;
  }
  if constexpr (kHalf > 1) transpose<D, kHalf / 2>(rows);
}

}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
