// The inner loops of reductions.

#include <cmath>

#include "weft/array/core/shape.h"
#include "weft/array/cpu/loops/loops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/cpu/loops/fold.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"
#include "weft/array/cpu/loops/elementwise-inl.h"
#include "weft/array/cpu/loops/monoids-inl.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {
namespace {

// Element i of a row joins logical lane i % 16, and the lanes are then folded in halves. The tree
// is the same however many lanes a vector really has, and so are the bits. Integers need no such
// care, and use whole vectors.
template <class Op, class T>
class RowFold {
 public:
  HWY_INLINE static T fold(const T* row, size_t length, std::span<Lookahead> wanted) {
    const V identity = hn::Set(D(), Op::template kIdentity<T>);
    // Two sets of lanes take turns, to hide the latency of the op.
    V lanes[2 * kVectors];
    for (V& vector : lanes) vector = identity;
    size_t done = 0;
    for (; done + 2 * kVectors * kLanes <= length; done += 2 * kVectors * kLanes) {
      for (Lookahead& lookahead : wanted) lookahead.fetch(ceil_divide(sizeof(lanes), kCacheLine));
      for (size_t v = 0; v < 2 * kVectors; ++v) {
        lanes[v] = Op::apply(D(), hn::LoadU(D(), row + done + v * kLanes), lanes[v]);
      }
    }
    // Combining with the identity changes no bit, so vectors past the end can be left out.
    for (size_t v = 0; v < 2 * kVectors; ++v) {
      const size_t start = done + v * kLanes;
      if (start >= length) break;
      lanes[v] = Op::apply(D(), hn::LoadNOr(identity, D(), row + start, length - start), lanes[v]);
    }
    for (size_t half = kVectors; half > 0; half /= 2) {
      for (size_t v = 0; v < half; ++v) lanes[v] = Op::apply(D(), lanes[v], lanes[v + half]);
    }
    return fold_halves(D(), lanes[0]);
  }

 private:
  using D = std::conditional_t<std::integral<T>, hn::ScalableTag<T>, hn::CappedTag<T, 16>>;
  using V = hn::Vec<D>;
  static constexpr size_t kLanes = hn::MaxLanes(D());
  static constexpr size_t kVectors = std::integral<T> ? 1 : 16 / kLanes;

  template <class Tag>
  HWY_INLINE static T fold_halves(Tag, hn::Vec<Tag> vector) {
    if constexpr (hn::MaxLanes(Tag()) == 1) {
      return hn::GetLane(vector);
    } else {
      const hn::Half<Tag> half;
      return fold_halves(half,
                         Op::apply(half, hn::LowerHalf(half, vector), hn::UpperHalf(half, vector)));
    }
  }
};

template <class Op, class T>
void fold_rows(const void* data, int64_t rows, int64_t length, void* values, int64_t*,
               std::span<Lookahead> wanted) {
  for (int64_t row = 0; row < rows; ++row) {
    static_cast<T*>(values)[row] =
        RowFold<Op, T>::fold(static_cast<const T*>(data) + row * length, length, wanted);
  }
}

// `value` is in the row.
template <class T>
int64_t find_first(const T* row, size_t length, T value) {
  const hn::ScalableTag<T> d;
  const auto matches = [&](auto candidates) HWY_ATTR {
    const auto equal = hn::Eq(candidates, hn::Set(d, value));
    if constexpr (std::floating_point<T>) return hn::Or(equal, hn::IsNaN(candidates));
    return equal;
  };
  size_t done = 0;
  while (done + hn::Lanes(d) < length && hn::AllFalse(d, matches(hn::LoadU(d, row + done)))) {
    done += hn::Lanes(d);
  }
  return done + hn::FindKnownFirstTrue(d, matches(hn::LoadN(d, row + done, length - done)));
}

template <class Op, class T>
void locate_in_rows(const void* data, int64_t rows, int64_t length, void* values,
                    int64_t* positions, std::span<Lookahead> wanted) {
  fold_rows<Op, T>(data, rows, length, values, nullptr, wanted);
  for (int64_t row = 0; row < rows; ++row) {
    positions[row] = find_first(static_cast<const T*>(data) + row * length, length,
                                static_cast<T*>(values)[row]);
  }
}

template <bool kIsMaximum, class T>
void contest(const void* candidates, int64_t count, int64_t position, void* best,
             int64_t* HWY_RESTRICT positions) {
  const T* HWY_RESTRICT challengers = static_cast<const T*>(candidates);
  T* HWY_RESTRICT holders = static_cast<T*>(best);
  for (int64_t i = 0; i < count; ++i) {
    const T challenger = challengers[i];
    const T holder = holders[i];
    // A NaN challenger fails the comparison, and so wins, unless the holder is NaN too.
    const bool holds =
        (kIsMaximum ? challenger <= holder : challenger >= holder) | std::isnan(holder);
    holders[i] = holds ? holder : challenger;
    positions[i] = holds ? positions[i] : position;
  }
}

RowLoop row_loop(Reduction reduction, DType dtype) {
  return with_lane_type<RowLoop>(dtype, [&]<class T>() -> RowLoop {
    switch (reduction) {
      case Reduction::kSum:
        return &fold_rows<Add, Wrapping<T>>;
      case Reduction::kProd:
        return &fold_rows<Multiply, Wrapping<T>>;
      case Reduction::kMin:
        return &fold_rows<Minimum, T>;
      case Reduction::kMax:
        return &fold_rows<Maximum, T>;
      case Reduction::kFmin:
        return &fold_rows<Fmin<T>, T>;
      case Reduction::kFmax:
        return &fold_rows<Fmax<T>, T>;
      case Reduction::kArgMin:
        return &locate_in_rows<Minimum, T>;
      case Reduction::kArgMax:
        return &locate_in_rows<Maximum, T>;
    }
    HWY_UNREACHABLE;
  });
}

ContestLoop contest_loop(Reduction reduction, DType dtype) {
  return with_lane_type<ContestLoop>(dtype, [&]<class T>() -> ContestLoop {
    return reduction == Reduction::kArgMax ? &contest<true, T> : &contest<false, T>;
  });
}

}  // namespace
}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::detail::cpu {

HWY_EXPORT(row_loop);
HWY_EXPORT(contest_loop);

RowLoop find_row_loop(Reduction reduction, DType dtype) {
  return HWY_DYNAMIC_DISPATCH(row_loop)(reduction, dtype);
}

ContestLoop find_contest_loop(Reduction reduction, DType dtype) {
  return HWY_DYNAMIC_DISPATCH(contest_loop)(reduction, dtype);
}

}  // namespace weft::detail::cpu
#endif
