#pragma once

#include "weft/gpu/ir/shader.h"

// The steps of `legalize`. Each keeps the effect of a shader.
namespace weft::detail::gpu {

// Adds that word of the parameters to the number of each group. This comes before `legalize`.
Shader count_groups_from(const Shader& shader, int word);

// Numbers the groups by their place in the grid, and idles those past the count.
Shader fold_grid(const Shader& shader);

// Leaves no kFloor, kTrunc or kRint of an f64. On a processor without AVX-512, those of lavapipe
// take ties toward zero and leave a value past 2^24 as it is.
Shader round_float64_by_addition(const Shader& shader);

// Leaves no kConvert of an i32 to a 64-bit integer. With Mesa 22.3, the result of one is never
// less than a constant zero.
Shader extend_signs_by_shifting(const Shader& shader);

// Compares, negates and moves floats as integers, where no compiler can assume away a NaN, an
// infinity or the sign of a zero. Leaves only finite float constants.
Shader guard_special_values(const Shader& shader);

// Passes each float sum and product through an integer operation that no compiler can see through.
// Range reductions and compensated sums depend on the order in which they round.
Shader prevent_regrouping(const Shader& shader);

// Computes with pairs of words. What remains of 64-bit integers is dead.
Shader split_wide_integers(const Shader& shader);

// Computes no value again that an enclosing block has already. A WGSL compiler would find that
// too, but takes far longer over each statement.
Shader number_values(const Shader& shader);

// Drops the values that no effect depends on, and the variables that nothing reads.
Shader drop_dead_statements(const Shader& shader);

}  // namespace weft::detail::gpu
