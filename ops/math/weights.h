#pragma once

#include "weft/array/array.h"

namespace weft::detail {

// `weights`, which have the shape of `x` or its extents along `axis`, with the rank of `x`.
Array align_weights(const Array& weights, const Array& x, const Axes& axis);

}  // namespace weft::detail
