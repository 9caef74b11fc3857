#pragma once

#include <vector>

#include "weft/array/array.h"
#include "weft/array/prim.h"
#include "weft/ops/linalg/kernels/kernels.h"

// Stacks of matrices: arrays whose last two axes are the rows and the columns.
namespace weft::detail {

// `x`, or a DTypeError if it holds half floats.
Array refuse_halves(const Array& x);

// The dtypes of a function of these operands. Integers give floats.
prim::CommonType float_type(const Arrays& operands);

// `x`, or a ShapeError if it is not such a stack.
Array as_matrices(const Array& x);
Array as_square_matrices(const Array& x);

// A vector `b` as one column, or matrices as they are. It must have as many rows as `a`.
Array as_right_hand_sides(const Array& b, const Array& a);

// Each matrix transposed.
Array transposed(const Array& x);

// Each matrix with its lower triangle mirrored into its upper one.
Array symmetric(const Array& x);

// For each matrix of `x`, how far each element lies to the right of the diagonal.
Array diagonal_offsets(const Array& x);

// The largest of the non-negative `x` along `axis`, which is kept. Of no elements, it is 0.
Array largest(const Array& x, int axis);

// The float `stacks` in one dtype, with their leading axes broadcast together.
std::vector<Array> aligned_stacks(std::vector<Array> stacks);

// Runs `kernel` on each set of matrices of `inputs`, whose leading axes broadcast. Integers are
// computed in float64, whatever `float_type` rounds the results to. Each result has those axes and
// then one of `shapes`. If the kernel fails, the ValueError says `failure`. Without `backward`, to
// differentiate a result is a TraceError.
std::vector<Array> for_each_matrix(kernels::Kernel kernel, std::vector<Array> inputs,
                                   const std::vector<Shape>& shapes, const prim::Backward& backward,
                                   const char* failure = "");

}  // namespace weft::detail
