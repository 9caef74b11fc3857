#pragma once

#include <optional>

#include "weft/array/array.h"

// Larger arrays made of copies.
namespace weft {

// `A` laid end to end, `reps[i]` times along axis `i`. The shorter of the shape and `reps` is
// padded with leading ones.
Array tile(const ArrayLike& A, const Ints& reps);

// Each slice along `axis`, or with no axis each element, several times in a row. `repeats` is one
// count for all of them or a count for each.
Array repeat(const ArrayLike& a, const ArrayLike& repeats, std::optional<Int> axis = none);

// The elements of `a` in C order, repeated or cut short to fill `new_shape`. An empty `a` gives
// zeros.
Array resize(const ArrayLike& a, const Ints& new_shape);

}  // namespace weft
