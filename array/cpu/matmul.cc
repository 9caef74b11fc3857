#include "weft/array/cpu/gemm/gemm.h"
#include "weft/array/cpu/kernels.h"
#include "weft/array/cpu/threads.h"

namespace weft::detail::cpu {
namespace {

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
void multiply(const Kernel& kernel, Buffers buffers, Buffer& output) {
  const Stack<T> a(kernel.arguments[0].layout, *buffers[0]);
  const Stack<T> b(kernel.arguments[1].layout, *buffers[1]);
  const Shape& shape = kernel.output.layout.shape;
  const auto operands = [&](int64_t index) { return std::pair(a[index], b[index]); };
  gemm(Product<T>{.m = shape[shape.size() - 2],
                  .n = shape.back(),
                  .k = kernel.arguments[0].layout.shape.back(),
                  .batch = a.count(),
                  .operands = operands,
                  .result = reinterpret_cast<T*>(output.data())},
       thread_count());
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
