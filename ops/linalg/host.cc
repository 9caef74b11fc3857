#include "weft/ops/linalg/host.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <utility>

#include "weft/array/base/fork.h"
#include "weft/array/parallel.h"
#include "weft/ops/linalg/matrices.h"

namespace weft::detail {
namespace {

// Matrix number `index` of each of `stacks`, whose matrices have `shapes`.
template <class Void, class Byte>
SmallVector<kernels::HostMatrix<Void>, 3> matrices_at(int64_t index, std::span<Byte* const> stacks,
                                                      const std::vector<Shape>& shapes,
                                                      DType dtype) {
  SmallVector<kernels::HostMatrix<Void>, 3> matrices;
  for (size_t i = 0; i < stacks.size(); ++i) {
    const int64_t rows = shapes[i].empty() ? 1 : shapes[i][0];
    const int64_t cols = shapes[i].size() > 1 ? shapes[i][1] : 1;
    Byte* const data = stacks[i] + index * rows * cols * dtype.itemsize();
    matrices.push_back({data, dtype == float32, rows, cols});
  }
  return matrices;
}

// The first call initialises statics, which a fork must not interrupt.
void prepare_kernels() {
  static constinit ForkSafeMutex mutex;
  const std::lock_guard lock(mutex);
  kernels::prepare();
}

}  // namespace

std::vector<Array> for_each_matrix(kernels::Kernel kernel, std::vector<Array> inputs,
                                   const std::vector<Shape>& shapes, const prim::Backward& backward,
                                   const char* failure) {
  if (std::ranges::any_of(inputs, [](const Array& x) { return !is_float(x.dtype()); })) {
    // The kernels run on the CPU anyway, which has float64 if the device does not.
    const DType dtype = float_type(inputs).result();
    const Device device = inputs[0].device();
    for (Array& x : inputs) x = prim::cast(prim::transfer(x, Device::cpu()), float64);
    std::vector<Array> results = for_each_matrix(kernel, inputs, shapes, backward, failure);
    for (Array& x : results) x = prim::transfer(prim::cast(x, dtype), device);
    return results;
  }
  inputs = aligned_stacks(std::move(inputs));
  const Shape leading = leading_shape(inputs[0]);
  const DType dtype = inputs[0].dtype();
  std::vector<Shape> input_shapes;
  input_shapes.reserve(inputs.size());
  for (const Array& input : inputs) input_shapes.push_back({input.shape(-2), input.shape(-1)});
  std::vector<Shape> stacked_shapes = shapes;
  for (Shape& shape : stacked_shapes) shape = joined(leading, shape);

  const auto run = [=, name = OpScope::current()](std::span<const std::byte* const> given,
                                                  std::span<std::byte* const> results) {
    const OpScope scope(name);  // A plan runs long after the call.
    prepare_kernels();
    const int64_t count = element_count(leading);
    run_in_parallel(count, [&](int64_t begin, int64_t end) {
      const OpScope on_this_thread(name);
      for (int64_t i = begin; i < end; ++i) {
        const auto in = matrices_at<const void>(i, given, input_shapes, dtype);
        const auto out = matrices_at<void>(i, results, shapes, dtype);
        if (kernel(in, out)) continue;
        if (leading.empty()) throw ValueError(failure);
        throw ValueError(message("{} (matrix {} of {})", failure, i, count));
      }
    });
  };
  std::vector<Array> results = prim::host_call(run, inputs, dtype, stacked_shapes);
  if (!backward) return results;
  return prim::with_derivative(results, inputs, backward);
}

std::vector<Array> eigenpairs(const Array& x, bool with_vectors) {
  const int64_t n = x.shape(-1);
  std::vector<Shape> shapes = {Shape{2 * n}};
  if (with_vectors) shapes.push_back({n, 2 * n});
  return for_each_matrix(kernels::eig, {x}, shapes, nullptr, kEigenvalueFailure);
}

Array as_complex(const Array& pairs, DType dtype) {
  return prim::bitcast(prim::cast(pairs, dtype),
                       DType(dtype == float32 ? "complex64" : "complex128"));
}

}  // namespace weft::detail
