// The innermost loop: a tile of the result, held in registers.

#if defined(WEFT_GEMM_TILE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_GEMM_TILE_INL_H_
#undef WEFT_GEMM_TILE_INL_H_
#else
#define WEFT_GEMM_TILE_INL_H_
#endif

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include "hwy/cache_control.h"
#include "hwy/highway.h"
#include "weft/array/cpu/gemm/gemm.h"
#include "weft/array/cpu/gemm/pack-inl.h"
#include "weft/array/cpu/runtime/cache_line.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {

// The sums, one row of B and one element of A fill 29 of 32 registers, or 15 of 16. WebAssembly
// engines keep two of the 16 for themselves, and need another for the product.
inline constexpr int kTileRows = HWY_ARCH_WASM ? 4 : 6;
inline constexpr int kTileVectors = HWY_REGISTERS >= 32 ? 4 : 2;
template <class T>
inline constexpr int64_t kTileColumns = kTileVectors * kLanes<T>;
template <class T>
inline constexpr int64_t kLine = kCacheLine / sizeof(T);

inline constexpr int kUnrolled = 4;
// The hardware keeps up with a row of B that is one cache line.
inline constexpr bool kPrefetchesB = kTileVectors * kLanes<uint8_t> > kCacheLine;

// What the tiles of one block have in common.
struct TileLayout {
  int64_t depth;
  int64_t a_row_stride;
  int64_t a_column_stride;
  int64_t b_stride;  // Rows of B are contiguous, and readable up to a whole vector.
  int64_t c_stride;
  bool accumulate;  // Whether to add to C, or overwrite it.
  bool negate;      // The product, first.
};

// Left to the compiler to inline: this is two instructions with masks, and long code without.
template <class T>
void store_part(hn::Vec<Tag<T>> sum, bool accumulate, T* to, size_t count) {
  const Tag<T> d;
  hn::StoreN(accumulate ? hn::Add(hn::LoadN(d, to, count), sum) : sum, d, to, count);
}

// Each element is one chain of multiply-adds from zero, whatever the shape of its tile.
template <int kRows, int kVectors, class T>
HWY_NOINLINE void multiply_tile(const TileLayout& layout, const T* a, const T* b, int64_t columns,
                                T* HWY_RESTRICT c) {
  const Tag<T> d;
  const auto [depth, a_row_stride, a_column_stride, b_stride, c_stride, accumulate, negate] =
      layout;
  hn::Vec<Tag<T>> sums[kRows * kVectors];
  const auto offset = [stride = c_stride](int s) {
    return s / kVectors * stride + s % kVectors * kLanes<T>;
  };
  HWY_UNROLL(24)
  for (int s = 0; s < kRows * kVectors; ++s) {
    sums[s] = hn::Zero(d);
    hwy::Prefetch(c + offset(s));
  }

  const T* a_rows[kRows];
  HWY_UNROLL(6)
  for (int i = 0; i < kRows; ++i) a_rows[i] = opaque(a + i * a_row_stride);

  const auto add_products = [&](ptrdiff_t p, const T* b_elements) HWY_ATTR {
    hn::Vec<Tag<T>> b_row[kVectors];
    HWY_UNROLL(4)
    for (int j = 0; j < kVectors; ++j) {
      b_row[j] = hn::LoadU(d, b_elements + j * kLanes<T>);
      if (kPrefetchesB && j * kLanes<T> % kLine<T> == 0)
        hwy::Prefetch(b_elements + j * kLanes<T> + 8 * kLine<T>);
    }
    HWY_UNROLL(6)
    for (int i = 0; i < kRows; ++i) {
      const auto factor = hn::Set(d, a_rows[i][p]);
      HWY_UNROLL(4)
      for (int j = 0; j < kVectors; ++j) {
        sums[i * kVectors + j] = hn::MulAdd(factor, b_row[j], sums[i * kVectors + j]);
      }
    }
  };
  ptrdiff_t done = 0;
  if constexpr (kRows == kTileRows && kVectors == kTileVectors && std::floating_point<T>) {
    // Nearly all of a large product is here, where known strides leave little to count.
    if (a_column_stride == 1 && b_stride == kTileColumns<T>) {
      HWY_UNROLL(1)
      for (; done + kUnrolled <= depth; done += kUnrolled, b += kUnrolled * kTileColumns<T>) {
        HWY_UNROLL(4)
        for (int i = 0; i < kUnrolled; ++i) {
          add_products(done + i, b + i * kTileColumns<T>);
          asm volatile("" ::: "memory");  // Loads that moved up would need more registers.
        }
      }
    }
  }
  HWY_UNROLL(1)
  for (ptrdiff_t left = depth - done, p = done; left > 0;
       --left, p += a_column_stride, b += b_stride) {
    add_products(p, b);
  }

  if constexpr (std::floating_point<T>) {
    if (negate) {
      HWY_UNROLL(24)
      for (int s = 0; s < kRows * kVectors; ++s) sums[s] = hn::Neg(sums[s]);
    }
  }
  const auto last = static_cast<size_t>(columns - (kVectors - 1) * kLanes<T>);
  HWY_UNROLL(24)
  for (int s = 0; s < kRows * kVectors; ++s) {
    T* const to = c + offset(s);
    if (s % kVectors < kVectors - 1 || last == kLanes<T>) {
      hn::StoreU(accumulate ? hn::Add(hn::LoadU(d, to), sums[s]) : sums[s], d, to);
    } else {
      store_part(sums[s], accumulate, to, last);
    }
  }
}

// Runs the narrowest tile that holds `columns`.
template <int kRows, int kVectors = kTileVectors, class T>
HWY_INLINE void multiply_fitted_tile(const TileLayout& layout, const T* a, const T* b,
                                     int64_t columns, T* c) {
  if constexpr (kVectors > 1) {
    if (columns <= (kVectors - 1) * kLanes<T>) {
      return multiply_fitted_tile<kRows, kVectors - 1>(layout, a, b, columns, c);
    }
  }
  multiply_tile<kRows, kVectors>(layout, a, b, columns, c);
}

// Covers `rows` x `columns` of C with tiles, the tallest first. B is a series of panels,
// `panel_stride` apart and each one tile wide. A few rows of A stay in L1 while B streams from L2.
template <int kRows = kTileRows, class T>
HWY_INLINE void multiply_tiles(const TileLayout& layout, const T* a, const T* b,
                               int64_t panel_stride, int64_t rows, int64_t columns, T* c) {
  for (; rows >= kRows; rows -= kRows) {
    const T* panel = b;
    for (int64_t j = 0; j < columns; j += kTileColumns<T>, panel += panel_stride) {
      multiply_fitted_tile<kRows>(layout, a, panel, std::min(columns - j, kTileColumns<T>), c + j);
    }
    a += kRows * layout.a_row_stride;
    c += kRows * layout.c_stride;
  }
  if constexpr (kRows > 1) {
    multiply_tiles<std::max(kRows - 2, 1)>(layout, a, b, panel_stride, rows, columns, c);
  }
}

}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
