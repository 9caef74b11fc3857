#include "weft/array/cpu/loops/scan.h"

#include <algorithm>
#include <concepts>

#include "hwy/cache_control.h"
#include "weft/array/cpu/runtime/cache_line.h"
#include "weft/array/types/shape.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/cpu/loops/scan.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"
#include "weft/array/cpu/loops/shuffle-inl.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {
namespace {

// Each addition waits for the last, so each lane takes a piece of its own.
template <class T>
void sum_pieces(const T* values, int64_t count, T* sums, double* totals) {
  using D = hn::CappedTag<T, 8>;
  constexpr int64_t kLanes = hn::MaxLanes(D());
  constexpr int64_t kLines = ceil_divide(kLanes * kLanes * sizeof(T), kCacheLine);
  constexpr int64_t kLine = kCacheLine / sizeof(T);
  const T* next_sums = sums + count;
  int64_t first = 0;
  for (; first + kLanes * kPiece <= count; first += kLanes * kPiece, totals += kLanes) {
    hn::Vec<D> running = hn::Set(D(), kNothing<T>);
    HWY_UNROLL(1)
    for (int64_t column = first; column < first + kPiece; column += kLanes) {
      hn::Vec<D> square[kLanes];
      for (int64_t i = 0; i < kLanes; ++i) square[i] = hn::LoadU(D(), values + column + i * kPiece);
      transpose<D>(square);
      for (hn::Vec<D>& elements : square) elements = running = hn::Add(running, elements);
      for (int64_t i = 0; i < kLines; ++i) hwy::Prefetch(next_sums + i * kLine);
      next_sums += kLanes * kLanes;
      transpose<D>(square);
      for (int64_t i = 0; i < kLanes; ++i) hn::StoreU(square[i], D(), sums + column + i * kPiece);
    }
    for (int64_t i = 0; i < kLanes; ++i) totals[i] = sums[first + (i + 1) * kPiece - 1];
  }
  for (; first < count; first += kPiece) {
    T running = kNothing<T>;
    for (int64_t i = first; i < std::min(first + kPiece, count); ++i)
      sums[i] = running += values[i];
    *totals++ = running;
  }
}

template <class T>
void add_to_pieces(const double* earlier, int64_t count, T* sums) {
  const hn::ScalableTag<double> wide;
  const hn::Rebind<T, decltype(wide)> d;
  for (; count >= kPiece; count -= kPiece, sums += kPiece) {
    const auto addend = hn::Set(wide, *earlier++);
    for (int64_t i = 0; i < kPiece; i += hn::Lanes(d)) {
      const auto own = hn::LoadU(d, sums + i);
      if constexpr (std::same_as<T, double>) {
        hn::StoreU(hn::Add(own, addend), d, sums + i);
      } else {
        hn::StoreU(hn::DemoteTo(d, hn::Add(hn::PromoteTo(wide, own), addend)), d, sums + i);
      }
    }
  }
  for (int64_t i = 0; i < count; ++i) sums[i] = static_cast<T>(sums[i] + *earlier);
}

}  // namespace
}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::detail::cpu {

template <class T>
void sum_pieces(const T* values, int64_t count, T* sums, double* totals) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(sum_pieces<T>)(values, count, sums, totals);
}

template <class T>
void add_to_pieces(const double* earlier, int64_t count, T* sums) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(add_to_pieces<T>)(earlier, count, sums);
}

template void sum_pieces(const float*, int64_t, float*, double*);
template void sum_pieces(const double*, int64_t, double*, double*);
template void add_to_pieces(const double*, int64_t, float*);
template void add_to_pieces(const double*, int64_t, double*);

}  // namespace weft::detail::cpu
#endif
