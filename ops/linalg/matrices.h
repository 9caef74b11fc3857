#pragma once

#include <vector>

#include "weft/array/array.h"
#include "weft/array/prim.h"

// Stacks of matrices: arrays whose last two axes are the rows and the columns.
namespace weft::detail {

// The axes that count the matrices; and those followed by others.
Shape leading_shape(const Array& x);
Shape joined(Shape leading, const Shape& trailing);

// `x`, or a DTypeError if it holds half floats.
Array refuse_halves(const Array& x);

// The dtypes of a function of these operands. Integers give floats.
prim::CommonType float_type(const Arrays& operands);

// The most precise dtype of `device` that is real or complex as `dtype` is; and `x` in that.
DType widest_like(DType dtype, Device device);
Array in_widest(const Array& x);

// The unit of rounding in an inexact dtype.
double epsilon_of(DType dtype);

// `x`, or a ShapeError if it is not such a stack.
Array as_matrices(const Array& x);
Array as_square_matrices(const Array& x);

// A vector `b` as one column, or matrices as they are. It must have as many rows as `a`.
Array as_right_hand_sides(const Array& b, const Array& a);

// Each matrix transposed; and conjugated too.
Array transposed(const Array& x);
Array adjoint(const Array& x);

// Each matrix without the imaginary parts of its diagonal.
Array with_real_diagonal(const Array& x);

// The symmetric or Hermitian matrices that have the lower triangles of `x`.
Array self_adjoint(const Array& x);

// For each matrix of `x`, how far each element lies to the right of the diagonal.
Array diagonal_offsets(const Array& x);

// One identity matrix, of the side and dtype of those of `x`.
Array identity_for(const Array& x);

// The largest of the non-negative `x` along `axis`, which is kept. Of no elements, it is 0.
Array largest(const Array& x, int axis);

// The inexact `stacks` in one dtype, with their leading axes broadcast together.
std::vector<Array> aligned_stacks(std::vector<Array> stacks);

}  // namespace weft::detail
