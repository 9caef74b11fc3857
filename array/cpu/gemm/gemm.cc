#include "weft/array/cpu/gemm/gemm.h"

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <utility>

#include "weft/array/cpu/gemm/partition.h"
#include "weft/array/cpu/gemm/scratch.h"
#include "weft/array/cpu/memory/scratch.h"
#include "weft/array/cpu/runtime/thread_pool.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/cpu/gemm/gemm.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"
#include "weft/array/cpu/gemm/blocked-inl.h"
#include "weft/array/cpu/gemm/matvec-inl.h"
#include "weft/array/cpu/gemm/scalar-inl.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {

// Cuts the results into pieces that suit `Kernel`, and shares those out. No piece splits K.
template <class Kernel, class T>
void multiply_in_pieces(const Product<T>& product, int threads) {
  const Partition plan =
      partition(product.m, product.n, product.k, product.batch, Kernel::kShape, threads);
  const int64_t pieces = plan.rows.parts * plan.columns.parts;
  parallel_for(plan.threads, product.batch * pieces, [&](int64_t begin, int64_t end, int) {
    const Scratch memory(1, kScratchBytes);
    T* const scratch = memory.block<T>(0);
    int64_t index = begin / pieces;
    int64_t row = begin % pieces / plan.columns.parts;
    int64_t column = begin % plan.columns.parts;
    for (int64_t piece = begin; piece < end; ++piece) {
      const auto [a, b] = product.operands(index);
      const int64_t i = plan.rows.start(row);
      const int64_t j = plan.columns.start(column);
      const int64_t rows = plan.rows.start(row + 1) - i;
      const int64_t columns = plan.columns.start(column + 1) - j;
      const int64_t start = (index * product.m + i) * product.pitch + j;
      const auto report = [&](int64_t first_row, int64_t count) {
        if (product.finished == nullptr) return;
        (*product.finished)({start + first_row * product.pitch, count, columns, product.pitch});
      };
      if constexpr (std::same_as<Kernel, Blocked<T>>) {
        Kernel::multiply(a.from(i, 0), b.from(0, j), rows, columns, product.k,
                         product.result + start, product.pitch, product.subtracts, scratch, report);
      } else {
        Kernel::multiply(a.from(i, 0), b.from(0, j), rows, columns, product.k,
                         product.result + start, product.pitch, scratch);
        report(0, rows);
      }
      // Counting is cheaper than dividing, which would show in a batch of tiny products.
      if (++column < plan.columns.parts) continue;
      column = 0;
      if (++row < plan.rows.parts) continue;
      row = 0;
      ++index;
    }
  });
}

// Kernels add in different orders, so the choice among them looks at the extents alone.
template <class T>
void multiply(const Product<T>& product, int threads) {
  if (product.subtracts) return multiply_in_pieces<Blocked<T>>(product, threads);
  if (product.k <= Scalar<T>::kMaxDepth && product.n <= Scalar<T>::kMaxColumns) {
    return multiply_in_pieces<Scalar<T>>(product, threads);
  }
  if (!sums_in_chains(product.m, product.n, product.k)) {
    return multiply_in_pieces<Blocked<T>>(product, threads);
  }
  // A matrix times a vector has the same elements as the transposed vector times its transpose.
  const auto vector_first = [&](int64_t index) {
    const auto [a, b] = product.operands(index);
    return product.m == 1 ? std::pair(a, b) : std::pair(b.transposed(), a.transposed());
  };
  multiply_in_pieces<Matvec<T>, T>({1, product.m * product.n, product.k, product.batch,
                                    vector_first, product.result, product.finished},
                                   threads);
}

}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::detail::cpu {

template <class T>
void gemm(const Product<T>& product, int threads) {
  const int64_t count = product.batch * product.m * product.n;
  if (count == 0 || product.k == 0) {
    std::fill_n(product.result, count, T{0});
    if (count > 0 && product.finished != nullptr) (*product.finished)({0, 1, count, count});
    return;
  }
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(multiply<T>)(product, threads);
}

template void gemm(const Product<float>&, int);
template void gemm(const Product<double>&, int);
template void gemm(const Product<uint32_t>&, int);
template void gemm(const Product<uint64_t>&, int);

}  // namespace weft::detail::cpu
#endif
