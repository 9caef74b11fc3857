#pragma once

#include <vector>

#include "weft/array/array.h"

// Views that show an element more than once, and so cost no memory.
namespace weft {

// `array` stretched to `shape` along its missing axes and those of extent one.
Array broadcast_to(const ArrayLike& array, const Ints& shape);

// Each of `args` stretched to the shape that they all broadcast to.
std::vector<Array> broadcast_arrays(const Arrays& args);

// The shape that all of `args` broadcast to.
Shape broadcast_shapes(const std::vector<Ints>& args);

// Every window of `window_shape` along the given axes, or along all. Those axes count the windows,
// and a new last axis for each runs through one.
Array sliding_window_view(const ArrayLike& x, const Ints& window_shape, const Axes& axis = none);

}  // namespace weft
