#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "weft/array/array.h"

// Picking elements by index. `mode` says what an index out of range does: "raise" an error, "wrap"
// around, or "clip" to the nearest end, which for a negative index is the first element.
namespace weft {

// The slices of `a` at `indices` along `axis`, whose place the shape of `indices` takes. With no
// axis, the elements at those positions in C order.
Array take(const ArrayLike& a, const ArrayLike& indices, std::optional<Int> axis = none,
           std::string_view mode = "raise");

// From each line of `arr` along `axis`, the elements at the matching line of `indices`, such as
// `argsort` gives. The other axes broadcast. With `none` for the axis, `arr` is flattened.
Array take_along_axis(const ArrayLike& arr, const ArrayLike& indices, std::optional<Int> axis = -1);

// At each position, the element of `choices[a]`. All of them broadcast together, and under "raise"
// a negative index is an error.
Array choose(const ArrayLike& a, const Arrays& choices, std::string_view mode = "raise");

// For each axis of `shape`, the int64 coordinates of the C-order positions `indices`.
std::vector<Array> unravel_index(const ArrayLike& indices, const Ints& shape);

}  // namespace weft
