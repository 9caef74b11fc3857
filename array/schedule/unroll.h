#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "weft/array/base/function_ref.h"
#include "weft/array/schedule/pass.h"

// Passes over n x 3 arrays, or over arrays that are tiny altogether, become one straight-line
// program that is run for each of the n rows, with every value in a register.
namespace weft::detail {

// A Matmul as a Reduce over (..., m, n, k). The terms of half floats are float32, so whoever runs
// it has to round the sums to the dtype of the output.
Pass as_sum(const Pass& product);

// The op that combines two terms of a reduction. No back end orders bools.
ScalarOp combining_op(Reduction reduction, DType dtype);

// The numbers of rows that leave at most `most_points` of the largest domain to each, highest
// first.
Dims row_counts(std::span<const Pass> passes, int64_t most_points);

// One Map over `rows` that does what the passes do in turn. It has an output for each element of a
// row that they write to a buffer that `is_kept`, and loads only what they have not written. A
// small pass without such rows is repeated in each, and its outputs have a stride of zero.
//
// Gives nothing unless they are maps and reductions in which no row needs what another wrote, none
// leaves more than `most_points` to a row, and the program is short enough.
std::optional<Pass> unroll(std::span<const Pass> passes, int64_t rows, int64_t most_points,
                           FunctionRef<bool(int buffer)> is_kept);

}  // namespace weft::detail
