// Vector times matrix, which reads each element once and so is never worth packing.

#if defined(WEFT_GEMM_MATVEC_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_GEMM_MATVEC_INL_H_
#undef WEFT_GEMM_MATVEC_INL_H_
#else
#define WEFT_GEMM_MATVEC_INL_H_
#endif

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "hwy/highway.h"
#include "weft/array/cpu/gemm/gemm.h"
#include "weft/array/cpu/gemm/pack-inl.h"
#include "weft/array/cpu/gemm/partition.h"
#include "weft/array/cpu/gemm/scratch.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {

// One order of additions that is fast in both layouts of the matrix: K is halved until it fits a
// leaf; in a leaf, term p joins chain p % kChains; and the chains are folded in halves.
inline constexpr int64_t kLeafDepth = 4096;

template <class T>
struct Matvec {
  static constexpr int64_t kMaxColumns = 8192 / sizeof(T);
  static constexpr PieceShape kShape{1, 16, kMaxColumns, kLanes<T>};

  // Writes n elements of `c`, where `a` has one row and n is at most kMaxColumns.
  static void multiply(const Matrix<T>& a, const Matrix<T>& b, int64_t /*m*/, int64_t n, int64_t k,
                       T* c, int64_t /*c_stride*/, T* scratch) {
    if (k <= kLeafDepth) return multiply_leaf(a, b, n, k, c, scratch);
    const int64_t half = divide_up(k, 2 * kLeafDepth) * kLeafDepth;
    T* const rest = scratch;
    multiply(a, b, 1, n, half, c, 0, scratch);
    multiply(a.from(0, half), b.from(half, 0), 1, n, k - half, rest, 0, scratch + kMaxColumns);
    for (int64_t j = 0; j < n; ++j) c[j] += rest[j];
  }

 private:
  using D = Tag<T>;
  using V = hn::Vec<D>;

  static constexpr int kChainVectors = kChains / std::min(kLanes<T>, kChains);
  // Enough independent sums to hide the latency of a multiply-add.
  static constexpr int kDotsAtOnce = std::clamp(8 / kChainVectors, 1, 4);
  static constexpr int kRowsAtOnce = 8;
  // The padding keeps the chains from sharing cache sets with each other.
  static constexpr int64_t kMaxChainStride = kMaxColumns + kChains;
  static constexpr int64_t kMaxHalvings = 52;
  static constexpr int64_t kLeafScratch =
      kLeafDepth + std::max(kChains * kMaxChainStride, kLeafDepth* kDotsAtOnce);
  static_assert((kMaxHalvings * kMaxColumns + kLeafScratch) * sizeof(T) <= kScratchBytes);

  static void multiply_leaf(const Matrix<T>& a, const Matrix<T>& b, int64_t n, int64_t k, T* c,
                            T* scratch) {
    const T* x = dense_rows(a, 1, k, scratch).data;
    scratch += kLeafDepth;
    if (b.column_stride == 1 && b.row_stride != 1) return add_rows(x, b, n, k, c, scratch);
    const Matrix<T> columns = b.transposed();
    int64_t j = 0;
    for (; j + kDotsAtOnce <= n; j += kDotsAtOnce) {
      dots<kDotsAtOnce>(x, dense_rows(columns.from(j, 0), kDotsAtOnce, k, scratch), k, c + j);
    }
    for (; j < n; ++j) dots<1>(x, dense_rows(columns.from(j, 0), 1, k, scratch), k, c + j);
  }

  static Matrix<T> dense_rows(const Matrix<T>& from, int64_t rows, int64_t k, T* scratch) {
    if (from.column_stride == 1) return from;
    pack(from, rows, k, scratch, kLeafDepth);
    return {scratch, kLeafDepth, 1};
  }

  template <class Part>
  static HWY_INLINE T fold(Part /*d*/, hn::Vec<Part> v) {
    if constexpr (HWY_MAX_LANES_D(Part) == 1) {
      return hn::GetLane(v);
    } else {
      const hn::Half<Part> half;
      return fold(half, hn::Add(hn::LowerHalf(half, v), hn::UpperHalf(half, v)));
    }
  }

  // The layout in which K is contiguous: the chains of one result lie in the lanes.
  template <int kCount>
  static HWY_NOINLINE void dots(const T* x, const Matrix<T>& rows, int64_t k, T* c) {
    const D d;
    V sums[kCount][kChainVectors];
    HWY_UNROLL(8)
    for (int s = 0; s < kCount * kChainVectors; ++s) sums[s % kCount][s / kCount] = hn::Zero(d);
    const int64_t whole = k - k % kChains;
    HWY_UNROLL(1)
    for (int64_t p = 0; p < whole; p += kChains) {
      add_terms<kCount>(x, rows, p, sums,
                        [d](const T* row, int64_t at) HWY_ATTR { return hn::LoadU(d, row + at); });
    }
    if (whole < k) {
      add_terms<kCount>(x, rows, whole, sums, [d, k](const T* row, int64_t at) HWY_ATTR {
        return at < k ? hn::LoadN(d, row + at, static_cast<size_t>(k - at)) : hn::Zero(d);
      });
    }
    HWY_UNROLL(4)
    for (int i = 0; i < kCount; ++i) {
      // The zeros that pad a tail can turn -0 into 0, so every path does so.
      c[i] = fold(d, fold_vectors<kChainVectors>(sums[i])) + T{0};
    }
  }

  // Gives every chain of kCount results one more term, from position `p` on.
  template <int kCount, class Load>
  static HWY_INLINE void add_terms(const T* x, const Matrix<T>& rows, int64_t p,
                                   V (&sums)[kCount][kChainVectors], Load load) {
    HWY_UNROLL(8)
    for (int j = 0; j < kChainVectors; ++j, p += kLanes<T>) {
      const V factors = load(x, p);
      HWY_UNROLL(4)
      for (int i = 0; i < kCount; ++i) {
        sums[i][j] = hn::MulAdd(factors, load(rows.at(i, 0), p), sums[i][j]);
      }
    }
  }

  // Adds the upper half of the vectors to the lower half until one is left.
  template <int kCount, int kStep = 1>
  static HWY_INLINE V fold_vectors(const V* v) {
    if constexpr (kStep == kCount) {
      return *v;
    } else {
      return hn::Add(fold_vectors<kCount, 2 * kStep>(v),
                     fold_vectors<kCount, 2 * kStep>(v + kStep));
    }
  }

  // The layout in which the results are contiguous: each chain is a row of `chains`.
  static HWY_NOINLINE void add_rows(const T* x, const Matrix<T>& b, int64_t n, int64_t k, T* c,
                                    T* chains) {
    const D d;
    const int64_t stride = divide_up(n, kChains) * kChains + kChains;
    std::fill_n(chains, kChains * stride, T{0});
    const int64_t done = add_row_groups<kRowsAtOnce>(x, b, n, 0, k, chains, stride);
    for (int64_t p = add_row_groups<2>(x, b, n, done, k, chains, stride); p < k; ++p) {
      extend_chain<1>(x + p, b.from(p, 0), n, chains + p % kChains * stride);
    }
    for (int64_t j = 0; j < n; j += kLanes<T>) {
      V sums[kChains];
      HWY_UNROLL(16)
      for (int64_t i = 0; i < kChains; ++i) sums[i] = hn::Load(d, chains + i * stride + j);
      hn::StoreN(hn::Add(fold_vectors<kChains>(sums), hn::Zero(d)), d, c + j,
                 static_cast<size_t>(n - j));
    }
  }

  // Gives every chain kCount more terms for as long as that many are left, and returns the next.
  template <int kCount>
  static int64_t add_row_groups(const T* x, const Matrix<T>& b, int64_t n, int64_t p, int64_t k,
                                T* chains, int64_t stride) {
    for (; p + kCount * kChains <= k; p += kCount * kChains) {
      HWY_UNROLL(1)
      for (int64_t i = 0; i < kChains; ++i) {
        extend_chain<kCount>(x + p + i, b.from(p + i, 0), n, chains + i * stride);
      }
    }
    return p;
  }

  template <int kCount>
  static HWY_INLINE void extend_chain(const T* x, const Matrix<T>& b, int64_t n,
                                      T* HWY_RESTRICT chain) {
    const D d;
    V factors[kCount];
    const T* rows[kCount];
    HWY_UNROLL(8)
    for (int i = 0; i < kCount; ++i) {
      factors[i] = hn::Set(d, x[i * kChains]);
      rows[i] = opaque(b.at(i * kChains, 0));
    }
    int64_t j = 0;
    HWY_UNROLL(1)
    for (; j + kLanes<T> <= n; j += kLanes<T>) {
      V sum = hn::Load(d, chain + j);
      HWY_UNROLL(8)
      for (int i = 0; i < kCount; ++i) sum = hn::MulAdd(factors[i], hn::LoadU(d, rows[i] + j), sum);
      hn::Store(sum, d, chain + j);
    }
    if (j == n) return;
    V sum = hn::Load(d, chain + j);
    HWY_UNROLL(1)
    for (int64_t p = 0; p < kCount * kChains; p += kChains) {
      const V terms = hn::LoadN(d, b.at(p, 0) + j, static_cast<size_t>(n - j));
      sum = hn::MulAdd(hn::Set(d, x[p]), terms, sum);
    }
    hn::Store(sum, d, chain + j);
  }
};

}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
