// Products with a tiny right side, as in geometry, for which setting up a tile is most of the work.

#if defined(WEFT_GEMM_SCALAR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_GEMM_SCALAR_INL_H_
#undef WEFT_GEMM_SCALAR_INL_H_
#else
#define WEFT_GEMM_SCALAR_INL_H_
#endif

#include <cstdint>

#include "hwy/highway.h"
#include "weft/array/cpu/gemm/gemm.h"
#include "weft/array/cpu/gemm/partition.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
struct Scalar {
  static constexpr int64_t kMaxColumns = 4;
  static constexpr int64_t kMaxDepth = 4;
  static constexpr PieceShape kShape{16, kMaxColumns, kMaxColumns, 1};

  // Writes m x n elements of `c`, each one chain of multiply-adds.
  static HWY_INLINE void multiply(const Matrix<T>& a, const Matrix<T>& b, int64_t m, int64_t n,
                                  int64_t k, T* c, int64_t c_stride, T* /*scratch*/) {
    if (n == 1) return multiply_rows<1>(a, b, m, k, c, c_stride);
    if (n == 2) return multiply_rows<2>(a, b, m, k, c, c_stride);
    if (n == 3) return multiply_rows<3>(a, b, m, k, c, c_stride);
    multiply_rows<kMaxColumns>(a, b, m, k, c, c_stride);
  }

 private:
  template <int kColumns>
  static HWY_INLINE void multiply_rows(const Matrix<T>& a, const Matrix<T>& b, int64_t m, int64_t k,
                                       T* HWY_RESTRICT c, int64_t c_stride) {
    const hn::CappedTag<T, 1> d;
    HWY_UNROLL(1)
    for (int64_t i = 0; i < m; ++i, c += c_stride) {
      hn::Vec<decltype(d)> sums[kColumns];
      for (auto& sum : sums) sum = hn::Zero(d);
      HWY_UNROLL(1)
      for (int64_t p = 0; p < k; ++p) {
        for (int j = 0; j < kColumns; ++j) {
          sums[j] = hn::MulAdd(hn::LoadU(d, a.at(i, p)), hn::LoadU(d, b.at(p, j)), sums[j]);
        }
      }
      for (int j = 0; j < kColumns; ++j) hn::StoreU(sums[j], d, c + j);
    }
  }
};

}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
