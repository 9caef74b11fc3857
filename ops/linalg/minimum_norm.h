#pragma once

#include "weft/array/array.h"

namespace weft::detail {

struct MinimumNorm {
  Array x;
  Array singular_values;
  Array kept;  // Which of those count.
};

// The shortest x that brings `a` x nearest to the columns of `b`, where singular values up to
// `cutoff` times the largest count as zero. `is_rounding` says that only rounding errors are.
MinimumNorm solve_least_squares(const Array& a, const Array& b, double cutoff, bool is_rounding);

}  // namespace weft::detail
