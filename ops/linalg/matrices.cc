#include "weft/ops/linalg/matrices.h"

#include <cfloat>

namespace weft::detail {

Shape leading_shape(const Array& x) { return sub_shape(x.shape(), 0, x.ndim() - 2); }

Shape joined(Shape leading, const Shape& trailing) {
  leading.append(trailing);
  return leading;
}

Array refuse_halves(const Array& x) {
  if (is_half(x.dtype())) {
    throw DTypeError(message("{} is not supported in linalg; call astype first", x.dtype()));
  }
  return x;
}

prim::CommonType float_type(const Arrays& operands) {
  Promotion promotion = prim::promotion_of_arrays(operands);
  for (const ArrayLike& operand : operands.items()) {
    if (!is_inexact(prim::dtype_of(operand))) promotion.at_least_default_float();
  }
  return prim::CommonType(promotion);
}

DType widest_like(DType dtype, Device device) {
  const DType widest = prim::widest_float(device);
  return is_complex(dtype) ? complex_dtype(widest) : widest;
}

Array in_widest(const Array& x) {
  return prim::cast_exactly(x, widest_like(x.dtype(), x.device()));
}

double epsilon_of(DType dtype) {
  if (dtype == float16) return 0x1p-10;
  if (dtype == bfloat16) return 0x1p-7;
  return real_dtype(dtype) == float32 ? FLT_EPSILON : DBL_EPSILON;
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

Array adjoint(const Array& x) { return prim::conjugate(transposed(x)); }

Array with_real_diagonal(const Array& x) {
  return is_complex(x.dtype()) ? prim::select(diagonal_offsets(x) == 0, prim::real(x), x) : x;
}

Array self_adjoint(const Array& x) {
  return with_real_diagonal(prim::select(diagonal_offsets(x) <= 0, x, adjoint(x)));
}

Array diagonal_offsets(const Array& x) {
  const Array rows = prim::insert_axis(prim::iota(x.shape(-2), x.device()), 1);
  return prim::iota(x.shape(-1), x.device()) - rows;
}

Array identity_for(const Array& x) { return prim::cast(diagonal_offsets(x) == 0, x.dtype()); }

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

}  // namespace weft::detail
