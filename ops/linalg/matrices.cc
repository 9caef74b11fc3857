#include "weft/ops/linalg/matrices.h"

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <utility>

#include "weft/array/base/fork.h"

namespace weft::detail {
namespace {

Shape leading_shape(const Array& x) { return sub_shape(x.shape(), 0, x.ndim() - 2); }

Shape joined(Shape leading, const Shape& trailing) {
  leading.append(trailing);
  return leading;
}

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
  kernels::pin_block_sizes();
}

}  // namespace

Array refuse_halves(const Array& x) {
  if (is_half(x.dtype())) {
    throw DTypeError(message("{} is not supported in linalg; call astype first", x.dtype()));
  }
  return x;
}

prim::CommonType float_type(const Arrays& operands) {
  Promotion promotion = prim::promotion_of_arrays(operands);
  for (const ArrayLike& operand : operands.items()) {
    if (!is_float(prim::dtype_of(operand))) promotion.at_least_default_float();
  }
  return prim::CommonType(promotion);
}

Array as_matrices(const Array& x) {
  if (x.ndim() < 2) throw ShapeError(message("needs matrices, got shape {}", x.shape()));
  return x;
}

Array as_square_matrices(const Array& x) {
  if (x.ndim() < 2 || x.shape(-2) != x.shape(-1)) {
    throw ShapeError(message("needs square matrices, got shape {}", x.shape()));
  }
  return x;
}

Array as_right_hand_sides(const Array& b, const Array& a) {
  Array columns = b.ndim() == 1 ? prim::insert_axis(b, 1) : b;
  if (columns.ndim() == 0 || columns.shape(-2) != a.shape(-2)) {
    throw ShapeError(message("a of shape {} and b of shape {} must have the same number of rows",
                             a.shape(), b.shape()));
  }
  return columns;
}

Array transposed(const Array& x) { return prim::swap_axes(x, x.ndim() - 2, x.ndim() - 1); }

Array symmetric(const Array& x) { return prim::select(diagonal_offsets(x) <= 0, x, transposed(x)); }

Array diagonal_offsets(const Array& x) {
  const Array rows = prim::insert_axis(prim::iota(x.shape(-2), x.device()), 1);
  return prim::iota(x.shape(-1), x.device()) - rows;
}

Array largest(const Array& x, int axis) {
  return prim::reduce(x.shape()[axis] > 0 ? Reduction::kMax : Reduction::kSum, x, {axis}, true);
}

std::vector<Array> aligned_stacks(std::vector<Array> stacks) {
  Shape leading;
  DType dtype = float32;
  for (const Array& x : stacks) {
    leading = broadcast_shapes(leading, leading_shape(x));
    dtype = promote(dtype, x.dtype());
  }
  for (Array& x : stacks) {
    x = prim::broadcast(prim::cast(x, dtype), joined(leading, {x.shape(-2), x.shape(-1)}));
  }
  return stacks;
}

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
    for (int64_t i = 0, count = element_count(leading); i < count; ++i) {
      const auto in = matrices_at<const void>(i, given, input_shapes, dtype);
      const auto out = matrices_at<void>(i, results, shapes, dtype);
      if (kernel(in, out)) continue;
      if (leading.empty()) throw ValueError(failure);
      throw ValueError(message("{} (matrix {} of {})", failure, i, count));
    }
  };
  std::vector<Array> results = prim::host_call(run, inputs, dtype, stacked_shapes);
  if (!backward) return results;
  return prim::with_derivative(results, inputs, backward);
}

}  // namespace weft::detail
