#pragma once

#include "weft/array/array.h"

namespace weft {

// An extent, a list of extents, or `none`: the spellings that axes have. `{}` is a 0-d shape.
using OptionalShape = Axes;

}  // namespace weft
