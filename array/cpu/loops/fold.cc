// The inner loops of reductions.

#include <array>
#include <cmath>

#include "weft/array/cpu/loops/loops.h"
#include "weft/array/types/shape.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/cpu/loops/fold.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"
#include "weft/array/cpu/loops/elementwise-inl.h"
#include "weft/array/cpu/loops/monoids-inl.h"
#include "weft/array/cpu/loops/shuffle-inl.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {
namespace {

// The tree is the same however many lanes a vector really has, and so are the bits. Integers need
// no such care, and use whole vectors.
template <class Op, class T>
class RowFold {
 public:
  static void fold(const T* row, size_t rows, size_t length, T* totals) {
    if (!HWY_ARCH_WASM && length * sizeof(T) >= kPairedRowBytes) {
      const size_t half = rows / 2;
      for (size_t i = 0; i < half; ++i) {
        V pair[2];
        fold_to_vectors<2>({row + i * length, row + (half + i) * length}, length, pair);
        totals[i] = fold_halves(D(), pair[0]);
        totals[half + i] = fold_halves(D(), pair[1]);
      }
      row += 2 * half * length;
      totals += 2 * half;
      rows -= 2 * half;
    }
    if constexpr (std::floating_point<T>) {
      // As many rows as there are lanes share the shuffles of their last folds.
      for (; rows >= kLanes; rows -= kLanes, totals += kLanes) {
        V vectors[kLanes];
        HWY_UNROLL(1)
        for (V& vector : vectors) {
          fold_to_vectors<1>({row}, length, &vector);
          row += length;
        }
        hn::StoreU(fold_together<kLanes / 2>(vectors), D(), totals);
      }
    }
    for (; rows > 0; --rows, row += length) {
      V vector;
      fold_to_vectors<1>({row}, length, &vector);
      *totals++ = fold_halves(D(), vector);
    }
  }

 private:
  using D = std::conditional_t<std::integral<T>, hn::ScalableTag<T>, hn::CappedTag<T, 16>>;
  using V = hn::Vec<D>;
  static constexpr size_t kLanes = hn::MaxLanes(D());
  static constexpr size_t kVectors = std::integral<T> ? 1 : kRowChains / 2 / kLanes;

  static constexpr bool kNanWins =
      std::floating_point<T> && (std::same_as<Op, Maximum> || std::same_as<Op, Minimum>);

  // Two sets of lanes take turns, to hide the latency of the op.
  using Lanes = V[2 * kVectors];
  static constexpr size_t kTurn = 2 * kVectors * kLanes;

  template <size_t kRows>
  HWY_INLINE static void fold_to_vectors(const std::array<const T*, kRows>& rows, size_t length,
                                         V* totals) {
    Lanes lanes[kRows];
    hn::Mask<D> nans[kRows];
    for (size_t r = 0; r < kRows; ++r) {
      for (V& vector : lanes[r]) vector = hn::Set(D(), Op::template kIdentity<T>);
      nans[r] = hn::MaskFalse(D());
    }
    size_t done = 0;
    for (; done + kTurn <= length; done += kTurn) {
      HWY_UNROLL(2)
      for (size_t r = 0; r < kRows; ++r) take_turn(rows[r] + done, lanes[r], nans[r]);
    }
    HWY_UNROLL(2)
    for (size_t r = 0; r < kRows; ++r) {
      if constexpr (kNanWins) lanes[r][0] = hn::IfThenElse(nans[r], hn::NaN(D()), lanes[r][0]);
      totals[r] = finish(lanes[r], rows[r] + done, length - done);
    }
  }

  // Where a NaN wins, one test of two vectors notes it, which saves a third of the work.
  HWY_INLINE static void take_turn(const T* elements, Lanes& lanes, hn::Mask<D>& nans) {
    V more[2 * kVectors];
    for (size_t v = 0; v < 2 * kVectors; ++v) {
      more[v] = hn::LoadU(D(), elements + v * kLanes);
      if constexpr (kNanWins) {
        lanes[v] = beats_or_second<std::same_as<Op, Maximum>>(more[v], lanes[v]);
        if (v % 2 == 1) nans = hn::Or(nans, hn::IsEitherNaN(more[v - 1], more[v]));
      } else {
        lanes[v] = Op::apply(D(), more[v], lanes[v]);
      }
    }
  }

  // Takes in the `count` elements that are left, fewer than a turn's.
  HWY_INLINE static V finish(Lanes& lanes, const T* rest, size_t count) {
    const V identity = hn::Set(D(), Op::template kIdentity<T>);
    // Combining with the identity changes no bit, so vectors past the end can be left out.
    for (size_t v = 0; v < 2 * kVectors; ++v) {
      const size_t start = v * kLanes;
      if (start >= count) break;
      const V more = start + kLanes <= count
                         ? hn::LoadU(D(), rest + start)
                         : hn::LoadNOr(identity, D(), rest + start, count - start);
      lanes[v] = Op::apply(D(), more, lanes[v]);
    }
    for (size_t half = kVectors; half > 0; half /= 2) {
      for (size_t v = 0; v < half; ++v) lanes[v] = Op::apply(D(), lanes[v], lanes[v + half]);
    }
    return lanes[0];
  }

  // Folds the halves of `2 * kHalf` vectors, each of which holds its rows in groups of so many
  // lanes. In the end lane i has the total of vector i.
  template <size_t kHalf>
  HWY_INLINE static V fold_together(V* vectors) {
    for (size_t i = 0; i < kHalf; ++i) {
      const auto [low, high] = interleave<kHalf * sizeof(T)>(D(), vectors[i], vectors[i + kHalf]);
      vectors[i] = Op::apply(D(), low, high);
    }
    if constexpr (kHalf > 1) return fold_together<kHalf / 2>(vectors);
    return vectors[0];
  }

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
void fold_rows(const void* data, int64_t rows, int64_t length, void* values, int64_t*, int64_t) {
  RowFold<Op, T>::fold(static_cast<const T*>(data), rows, length, static_cast<T*>(values));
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

// A NaN challenger fails the comparison, and so wins, unless the holder is NaN too.
template <bool kIsMaximum, class T>
HWY_INLINE bool holds_against(T holder, T challenger) {
  return (kIsMaximum ? challenger <= holder : challenger >= holder) | std::isnan(holder);
}

template <bool kIsMaximum, class T>
void locate_in_rows(const void* data, int64_t rows, int64_t length, void* values,
                    int64_t* positions, int64_t continuing) {
  T* const best = static_cast<T*>(values);
  RowFold<Extremum<kIsMaximum, true>, T>::fold(static_cast<const T*>(data), rows, length, best);
  for (int64_t row = 0; row < rows; ++row) {
    const bool loses = row >= continuing && holds_against<kIsMaximum>(best[row - 1], best[row]);
    if (loses) best[row] = best[row - 1];
    positions[row] =
        loses ? 0 : find_first(static_cast<const T*>(data) + row * length, length, best[row]);
  }
}

template <class Op, class T>
void fold_columns(const void* data, const Patch& rows, void* values, int64_t, int64_t*) {
  using D = hn::ScalableTag<T>;
  constexpr int64_t kLines = 2;
  constexpr int64_t kTurn = kLines * kCacheLine / sizeof(T);
  constexpr int64_t kLanes = hn::MaxLanes(D());
  const auto [count, width, spacing, step] = rows;
  const T* more = static_cast<const T*>(data);
  T* totals = static_cast<T*>(values);
  int64_t left = width;
  for (; left >= kTurn; left -= kTurn, more += kTurn, totals += kTurn) {
    hn::Vec<D> held[kTurn / kLanes];
    for (int64_t v = 0; v < kTurn / kLanes; ++v) held[v] = hn::LoadU(D(), totals + v * kLanes);
    HWY_UNROLL(1)
    for (int64_t row = 0; row < count; ++row) {
      for (int64_t v = 0; v < kTurn / kLanes; ++v) {
        held[v] = Op::apply(D(), held[v], hn::LoadU(D(), more + row * spacing + v * kLanes));
      }
    }
    for (int64_t v = 0; v < kTurn / kLanes; ++v) hn::StoreU(held[v], D(), totals + v * kLanes);
  }
  for (int64_t row = 0; row < count && left > 0; ++row) {
    const Values rest[] = {{totals, false}, {more + row * spacing, false}};
    kBinaryLoop<Op, T>(rest, totals, left);
  }
}

template <bool kIsMaximum, class T>
void locate_in_columns(const void* data, const Patch& rows, void* values, int64_t position,
                       int64_t* HWY_RESTRICT positions) {
  const auto [count, width, spacing, step] = rows;
  T* HWY_RESTRICT holders = static_cast<T*>(values);
  for (int64_t row = 0; row < count; ++row, ++position) {
    const T* HWY_RESTRICT challengers = static_cast<const T*>(data) + row * spacing;
    for (int64_t i = 0; i < width; ++i) {
      const T challenger = challengers[i];
      const T holder = holders[i];
      const bool holds = holds_against<kIsMaximum>(holder, challenger);
      holders[i] = holds ? holder : challenger;
      positions[i] = holds ? positions[i] : position;
    }
  }
}

template <class Op, class T>
constexpr FoldLoops kFolding = {&fold_rows<Op, T>, &fold_columns<Op, T>};
template <bool kIsMaximum, class T>
constexpr FoldLoops kLocating = {&locate_in_rows<kIsMaximum, T>, &locate_in_columns<kIsMaximum, T>};

const FoldLoops* fold_loops(Reduction reduction, DType dtype) {
  return with_lane_type<const FoldLoops*>(dtype, [&]<class T>() {
    switch (reduction) {
      case Reduction::kSum:
        return &kFolding<Add, Wrapping<T>>;
      case Reduction::kProd:
        return &kFolding<Multiply, Wrapping<T>>;
      case Reduction::kMin:
        return &kFolding<Minimum, T>;
      case Reduction::kMax:
        return &kFolding<Maximum, T>;
      case Reduction::kFmin:
        return &kFolding<Fmin<T>, T>;
      case Reduction::kFmax:
        return &kFolding<Fmax<T>, T>;
      case Reduction::kArgMin:
        return &kLocating<false, T>;
      case Reduction::kArgMax:
        return &kLocating<true, T>;
    }
    HWY_UNREACHABLE;
  });
}

}  // namespace
}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::detail::cpu {

HWY_EXPORT(fold_loops);

const FoldLoops& find_fold_loops(Reduction reduction, DType dtype) {
  return *HWY_DYNAMIC_DISPATCH(fold_loops)(reduction, dtype);
}

}  // namespace weft::detail::cpu
#endif
