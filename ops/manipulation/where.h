#pragma once

#include <optional>
#include <vector>

#include "weft/array/array.h"

// Choosing and finding elements by a condition.
namespace weft {

// `x` where `condition` is true and `y` elsewhere. All three broadcast together.
Array where(const ArrayLike& condition, const ArrayLike& x, const ArrayLike& y);

// With only a condition, `nonzero(condition)`.
std::vector<Array> where(const ArrayLike& condition);

// At each position, the choice of the first condition that is true, or `default_` if none is.
Array select(const Arrays& condlist, const Arrays& choicelist, const ArrayLike& default_ = 0);

// For each axis, the int64 coordinates of the elements that are not zero, in C order.
std::vector<Array> nonzero(const ArrayLike& a);

// The int64 positions, in C order, of the elements that are not zero.
Array flatnonzero(const ArrayLike& a);

// A row of int64 coordinates for each element that is not zero, in C order.
Array argwhere(const ArrayLike& a);

// The slices of `a` along `axis`, or with none its elements, for which the vector `condition` is
// true. A shorter one counts as false from its end on.
Array compress(const ArrayLike& condition, const ArrayLike& a, std::optional<Int> axis = none);

// `compress` with both flattened.
Array extract(const ArrayLike& condition, const ArrayLike& arr);

}  // namespace weft
