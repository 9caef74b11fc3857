#include "weft/ops/linalg/host.h"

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

// Matrix number `index` of each of `stacks`, whose matrices have `types`.
template <class Void, class Byte>
SmallVector<kernels::HostMatrix<Void>, 3> matrices_at(int64_t index, std::span<Byte* const> stacks,
                                                      const std::vector<prim::HostResult>& types) {
  SmallVector<kernels::HostMatrix<Void>, 3> matrices;
  for (size_t i = 0; i < stacks.size(); ++i) {
    const auto& [dtype, shape] = types[i];
    const int64_t rows = shape[0];
    const int64_t cols = shape.size() > 1 ? shape[1] : 1;
    Byte* const data = stacks[i] + index * rows * cols * dtype.itemsize();
    matrices.push_back({data, real_dtype(dtype) == float32, is_complex(dtype), rows, cols});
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
                                   const std::vector<Factor>& factors,
                                   const prim::Backward& backward, const char* failure) {
  if (!is_inexact(inputs[0].dtype())) {
    // The kernels run on the CPU anyway, which has float64 if the device does not.
    const DType dtype = float_type(inputs).result();
    const Device device = inputs[0].device();
    for (Array& x : inputs) x = prim::cast(prim::transfer(x, Device::cpu()), float64);
    std::vector<Array> results = for_each_matrix(kernel, inputs, factors, backward, failure);
    for (size_t i = 0; i < results.size(); ++i) {
      results[i] = prim::transfer(prim::cast(results[i], factors[i].dtype_for(dtype)), device);
    }
    return results;
  }
  inputs = aligned_stacks(std::move(inputs));
  const Shape leading = leading_shape(inputs[0]);
  std::vector<prim::HostResult> input_types;
  std::vector<prim::HostResult> factor_types;
  std::vector<prim::HostResult> stack_types;
  input_types.reserve(inputs.size());
  for (const Array& x : inputs) input_types.push_back({x.dtype(), {x.shape(-2), x.shape(-1)}});
  for (const Factor& factor : factors) {
    const DType dtype = factor.dtype_for(inputs[0].dtype());
    factor_types.push_back({dtype, factor.shape});
    stack_types.push_back({dtype, joined(leading, factor.shape)});
  }

  const auto run = [=, name = OpScope::current()](std::span<const std::byte* const> given,
                                                  std::span<std::byte* const> results) {
    const OpScope scope(name);  // A plan runs long after the call.
    prepare_kernels();
    const int64_t count = element_count(leading);
    run_in_parallel(count, [&](int64_t begin, int64_t end) {
      const OpScope on_this_thread(name);
      for (int64_t i = begin; i < end; ++i) {
        const auto in = matrices_at<const void>(i, given, input_types);
        const auto out = matrices_at<void>(i, results, factor_types);
        if (kernel(in, out)) continue;
        if (leading.empty()) throw ValueError(failure);
        throw ValueError(message("{} (matrix {} of {})", failure, i, count));
      }
    });
  };
  std::vector<Array> results = prim::host_call(run, inputs, stack_types, prim::Effect::kNone);
  if (!backward) return results;
  return prim::with_derivative(results, inputs, backward);
}

}  // namespace weft::detail
