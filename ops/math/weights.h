#pragma once

#include "weft/array/prim.h"

// What the weighted statistics share.
namespace weft::detail {

// `weights`, which have the shape of `x` or its extents along `axis`, with the rank of `x`.
Array align_weights(const Array& weights, const Array& x, const Axes& axis);

// `value`, but computing it is a ValueError that states `rule` if a `condition` of the same shape
// is false anywhere. Nothing is read, so this works under every transform.
Array require(const Array& condition, const Array& value, const char* rule);

}  // namespace weft::detail
