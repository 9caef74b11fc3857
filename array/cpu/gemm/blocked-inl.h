// Matrix times matrix, in blocks that fit the caches.

#if defined(WEFT_GEMM_BLOCKED_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_GEMM_BLOCKED_INL_H_
#undef WEFT_GEMM_BLOCKED_INL_H_
#else
#define WEFT_GEMM_BLOCKED_INL_H_
#endif

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "hwy/highway.h"
#include "weft/array/cpu/gemm/gemm.h"
#include "weft/array/cpu/gemm/pack-inl.h"
#include "weft/array/cpu/gemm/partition.h"
#include "weft/array/cpu/gemm/scratch.h"
#include "weft/array/cpu/gemm/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {

template <class T>
struct Blocked {
  // Each block of K is summed from zero and then added to the result, so this size decides the bits
  // and must be the same for every target.
  static constexpr int64_t kBlockDepth = kOneBlockDepth * 8 / sizeof(T);
  // A block of B takes a part of L2, which is larger on the processors with wider vectors.
  static constexpr int64_t kBlockColumns = 8192 / kBlockDepth * kLanes<T>;
  static constexpr int64_t kBlockRows = 8 * kTileRows;
  static constexpr PieceShape kShape{kTileRows, kTileColumns<T>, kBlockColumns, kLanes<T>};

  // An operand that spans no more than this is as good as packed.
  static constexpr int64_t kCompact = 32 * 1024 / sizeof(T);
  // The padding spreads packed rows of A over the sets of L1.
  static constexpr int64_t kPackedRowStride = kBlockDepth + 16;
  static_assert((kBlockDepth * kBlockColumns + kBlockRows * kPackedRowStride) * sizeof(T) <=
                kScratchBytes);

  // Writes, or `subtracts` from, m x n elements of `c`, where n is at most kBlockColumns. It calls
  // `finished(first row, rows)` for each band of them while that is still in a cache.
  template <class Finished>
  static void multiply(const Matrix<T>& a, const Matrix<T>& b, int64_t m, int64_t n, int64_t k,
                       T* c, int64_t c_stride, bool subtracts, T* scratch,
                       const Finished& finished) {
    T* const packed_a = scratch;
    T* const packed_b = scratch + kBlockRows * kPackedRowStride;
    for (int64_t p = 0; p < k; p += kBlockDepth) {
      const int64_t depth = std::min(k - p, kBlockDepth);
      // Tiles read A one element at a time, so any layout works, and packing only helps the cache.
      const bool pack_a = n > kLanes<T> && std::abs(a.column_stride) * depth > kCompact;
      const bool pack_b =
          b.column_stride != 1 || n % kLanes<T> != 0 || std::abs(b.row_stride) * depth > kCompact;
      if (pack_b) pack_panels(b.from(p, 0), depth, n, packed_b);
      const TileLayout layout{.depth = depth,
                              .a_row_stride = pack_a ? kPackedRowStride : a.row_stride,
                              .a_column_stride = pack_a ? 1 : a.column_stride,
                              .b_stride = pack_b ? kTileColumns<T> : b.row_stride,
                              .c_stride = c_stride,
                              .accumulate = p > 0 || subtracts,
                              .negate = subtracts};
      for (int64_t i = 0; i < m; i += kBlockRows) {
        const int64_t rows = std::min(m - i, kBlockRows);
        if (pack_a) pack(a.from(i, p), rows, depth, packed_a, kPackedRowStride);
        multiply_tiles(layout, pack_a ? packed_a : a.at(i, p), pack_b ? packed_b : b.at(p, 0),
                       kTileColumns<T> * (pack_b ? depth : 1), rows, n, c + i * c_stride);
        if (p + depth == k) finished(i, rows);
      }
    }
  }

 private:
  static void pack_panels(const Matrix<T>& b, int64_t depth, int64_t n, T* to) {
    // Rows that lie far apart are read a few at a time from end to end, as prefetchers like it.
    const int64_t band = std::abs(b.column_stride) <= std::abs(b.row_stride) ? 8 : depth;
    for (int64_t p = 0; p < depth; p += band) {
      for (int64_t j = 0; j < n; j += kTileColumns<T>) {
        pack(b.from(p, j), std::min(depth - p, band), std::min(n - j, kTileColumns<T>),
             to + j * depth + p * kTileColumns<T>, kTileColumns<T>);
      }
    }
  }
};

}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
