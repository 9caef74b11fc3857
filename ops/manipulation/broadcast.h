#pragma once

#include <vector>

#include "weft/array/array.h"

// Views that show an element more than once, and so cost no memory.
namespace weft {

// `array` stretched to `shape` along its missing axes and those of extent one.
Array broadcast_to(const ArrayLike& array, const Ints& shape);

// Each of `args` stretched to the shape that they all broadcast to.
std::vector<Array> broadcast_arrays(const Arrays& args);

}  // namespace weft
