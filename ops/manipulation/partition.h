#pragma once

#include <optional>

#include "weft/array/array.h"

// Selection by rank, which takes linear time on the CPU. The order is that of `sort`, so NaN is
// largest. With `none` for the axis, the array is flattened.
namespace weft {

// `a` with the element that sorting would put at `kth`, or at each of several, in that place. None
// before it is greater, and none after it smaller. The order is otherwise unspecified.
Array partition(const ArrayLike& a, const Ints& kth, std::optional<Int> axis = -1);

// The int64 positions that partition `a`.
Array argpartition(const ArrayLike& a, const Ints& kth, std::optional<Int> axis = -1);

struct TopKResult {
  Array values;
  Array indices;
};

// The `k` largest elements along `axis`, the largest first, and their int64 positions. Of equal
// ones, the earlier comes first.
TopKResult top_k(const ArrayLike& x, Int k, Int axis = -1);

}  // namespace weft

#include "weft/ops/manipulation/generated/partition.inc"  // IWYU pragma: export
