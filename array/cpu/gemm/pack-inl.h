// Copies a strided block into dense rows.

#if defined(WEFT_GEMM_PACK_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_GEMM_PACK_INL_H_
#undef WEFT_GEMM_PACK_INL_H_
#else
#define WEFT_GEMM_PACK_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "hwy/highway.h"
#include "weft/array/cpu/gemm/gemm.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::ScalableTag<T>;
template <class T>
inline constexpr int64_t kLanes = HWY_MAX_LANES_D(Tag<T>);

// Hides where a pointer came from. Clang otherwise derives evenly spaced rows from one another, by
// a chain of additions in the innermost loop.
template <class T>
HWY_INLINE const T* opaque(const T* pointer) {
  asm("" : "+r"(pointer));
  return pointer;
}

// Shuffles are cheap within 128 bits, so a transposition works on squares of this side.
template <class T>
inline constexpr int64_t kSquare = 16 / sizeof(T);

// A vector whose 128-bit blocks lie `stride` elements apart in memory.
template <class D, class T>
HWY_INLINE hn::Vec<D> load_blocks(D d, const T* from, int64_t stride) {
  if constexpr (HWY_MAX_LANES_D(D) == kSquare<T>) {
    return hn::LoadU(d, from);
  } else {
    constexpr int64_t kHalf = HWY_MAX_LANES_D(D) / kSquare<T> / 2;
    const hn::Half<D> half;
    return hn::Combine(d, load_blocks(half, from + kHalf * stride, stride),
                       load_blocks(half, from, stride));
  }
}

// Writes kSquare rows of one vector each, from columns that are contiguous in memory.
template <class T>
HWY_INLINE void transpose_squares(const T* from, int64_t column_stride, T* to, int64_t to_stride) {
  constexpr int64_t kSide = kSquare<T>;
  const Tag<T> d;
  hn::Vec<Tag<T>> v[kSide];
  HWY_UNROLL(4)
  for (int64_t i = 0; i < kSide; ++i) {
    v[i] = load_blocks(d, from + i * column_stride, kSide * column_stride);
  }
  if constexpr (kSide == 4) {
    const auto low02 = hn::InterleaveLower(d, v[0], v[2]);
    const auto low13 = hn::InterleaveLower(d, v[1], v[3]);
    const auto high02 = hn::InterleaveUpper(d, v[0], v[2]);
    const auto high13 = hn::InterleaveUpper(d, v[1], v[3]);
    v[0] = low02, v[1] = low13, v[2] = high02, v[3] = high13;
  }
  HWY_UNROLL(2)
  for (int64_t i = 0; i < kSide; i += 2) {
    hn::StoreU(hn::InterleaveLower(d, v[i], v[i + 1]), d, to + i * to_stride);
    hn::StoreU(hn::InterleaveUpper(d, v[i], v[i + 1]), d, to + (i + 1) * to_stride);
  }
}

template <class T>
HWY_INLINE void pack_contiguous(const Matrix<T> from, int64_t rows, int64_t columns, T* to,
                                int64_t to_stride) {
  const Tag<T> d;
  HWY_UNROLL(1)
  for (int64_t i = 0; i < rows; ++i, to += to_stride) {
    const T* row = from.at(i, 0);
    int64_t j = 0;
    HWY_UNROLL(1)
    for (; j + kLanes<T> <= columns; j += kLanes<T>) hn::StoreU(hn::LoadU(d, row + j), d, to + j);
    if (j < columns) hn::StoreU(hn::LoadN(d, row + j, static_cast<size_t>(columns - j)), d, to + j);
  }
}

template <class T>
HWY_NOINLINE void pack_strided(const Matrix<T> from, int64_t rows, int64_t columns, T* to,
                               int64_t to_stride) {
  const Tag<T> d;
  const int64_t whole = columns - columns % kLanes<T>;
  const int64_t transposed = from.row_stride == 1 ? rows - rows % kSquare<T> : 0;
  for (int64_t j = 0; j < whole && transposed > 0; j += kLanes<T>) {
    for (int64_t i = 0; i < transposed; i += kSquare<T>) {
      transpose_squares(from.at(i, j), from.column_stride, to + i * to_stride + j, to_stride);
    }
  }
  for (int64_t i = 0; i < rows; ++i, to += to_stride) {
    if (whole < columns) hn::StoreU(hn::Zero(d), d, to + whole);
    HWY_UNROLL(1)
    for (int64_t j = i < transposed ? whole : 0; j < columns; ++j) to[j] = *from.at(i, j);
  }
}

// Copies `rows` x `columns` elements to rows that begin `to_stride` apart, and pads each row with
// zeros to a whole number of vectors.
template <class T>
HWY_INLINE void pack(const Matrix<T>& from, int64_t rows, int64_t columns, T* to,
                     int64_t to_stride) {
  if (from.column_stride == 1) return pack_contiguous(from, rows, columns, to, to_stride);
  pack_strided(from, rows, columns, to, to_stride);
}

}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
