#include <algorithm>
#include <concepts>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/array/cpu/gemm/gemm.h"
#include "weft/array/cpu/kernels.h"
#include "weft/array/cpu/threads.h"

namespace weft::detail::cpu {
namespace {

// GEMM never splits K, so threads could not share one inner product. A long one is cut into fixed
// pieces, which are a batch.
constexpr int64_t kInnerPiece = 16 << 10;
constexpr int64_t kLongInnerProduct = 8 * kInnerPiece;

// GEMM adds the blocks of K one after another, which drifts in float32 once they are thousands. So
// a deeper product of matrices is taken in pieces of this depth, which are added in float64.
constexpr int64_t kDeepestFloat32 = 64 << 10;

// The matrices in the last two axes of an argument.
template <class T>
class Stack {
 public:
  Stack(const Layout& layout, const Buffer& buffer)
      : leading_(layout.axes(0, layout.shape.size() - 2).collapsed()),
        first_{reinterpret_cast<const T*>(buffer.data()) + layout.offset,
               layout.strides[layout.shape.size() - 2], layout.strides.back()} {}

  int64_t count() const { return element_count(leading_.shape); }
  Matrix<T> operator[](int64_t index) const {
    return {first_.data + leading_.locate(index), first_.row_stride, first_.column_stride};
  }

 private:
  Layout leading_;
  Matrix<T> first_;
};

template <class T>
T inner_product(const Matrix<T>& a, const Matrix<T>& b, int64_t k) {
  const int64_t whole = k / kInnerPiece;
  std::vector<T> totals(whole + 1);
  const auto multiply_pieces = [&](int64_t first, int64_t count, int64_t length) {
    const auto operands = [&](int64_t index) {
      const int64_t start = (first + index) * kInnerPiece;
      return std::pair(a.from(0, start), b.from(start, 0));
    };
    gemm(Product<T>{.m = 1,
                    .n = 1,
                    .k = length,
                    .batch = count,
                    .operands = operands,
                    .result = &totals[first]},
         thread_count());
  };
  multiply_pieces(0, whole, kInnerPiece);
  multiply_pieces(whole, 1, k % kInnerPiece);
  using Total = std::conditional_t<std::same_as<T, float>, double, T>;
  return static_cast<T>(std::accumulate(totals.begin(), totals.end(), Total{0}));
}

void multiply_in_pieces(const Product<float>& whole) {
  std::vector<double> totals(whole.batch * whole.m * whole.n);
  for (int64_t start = 0; start < whole.k; start += kDeepestFloat32) {
    const auto operands = [&](int64_t index) {
      const auto [a, b] = whole.operands(index);
      return std::pair(a.from(0, start), b.from(start, 0));
    };
    gemm(Product<float>{.m = whole.m,
                        .n = whole.n,
                        .k = std::min(kDeepestFloat32, whole.k - start),
                        .batch = whole.batch,
                        .operands = operands,
                        .result = whole.result},
         thread_count());
    for (size_t i = 0; i < totals.size(); ++i) totals[i] += whole.result[i];
  }
  std::ranges::transform(totals, whole.result, [](double x) { return static_cast<float>(x); });
}

template <class T>
void multiply(const Kernel& kernel, Buffers buffers, Buffer& output) {
  const Stack<T> a(kernel.arguments[0].layout, *buffers[0]);
  const Stack<T> b(kernel.arguments[1].layout, *buffers[1]);
  const Shape& shape = kernel.output.layout.shape;
  const auto operands = [&](int64_t index) { return std::pair(a[index], b[index]); };
  const Product<T> product = {.m = shape[shape.size() - 2],
                              .n = shape.back(),
                              .k = kernel.arguments[0].layout.shape.back(),
                              .batch = a.count(),
                              .operands = operands,
                              .result = reinterpret_cast<T*>(output.data())};
  if constexpr (std::same_as<T, float>) {
    // A product with a vector is summed pairwise.
    const bool drifts = std::min(product.m, product.n) > 1 && product.k > kDeepestFloat32;
    if (drifts) return multiply_in_pieces(product);
  }
  if (product.m * product.n != 1 || product.k < kLongInnerProduct)
    return gemm(product, thread_count());
  for (int64_t i = 0; i < product.batch; ++i)
    product.result[i] = inner_product(a[i], b[i], product.k);
}

}  // namespace

void run(const Matmul&, const Kernel& kernel, Buffers buffers, Buffer& output) {
  const DType dtype = kernel.output.dtype;
  if (dtype == float32) return multiply<float>(kernel, buffers, output);
  if (dtype == float64) return multiply<double>(kernel, buffers, output);
  if (dtype.itemsize() == 4) return multiply<uint32_t>(kernel, buffers, output);
  multiply<uint64_t>(kernel, buffers, output);
}

}  // namespace weft::detail::cpu
