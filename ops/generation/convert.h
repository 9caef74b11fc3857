#pragma once

#include <optional>

#include "weft/array/array.h"

namespace weft {

// `a` as an array, cast if a dtype is given.
Array asarray(const ArrayLike& a, std::optional<DType> dtype = none);

// `a` as floats of `dtype`. Without a float dtype it gives the default one, or keeps float64.
Array asfarray(const ArrayLike& a, std::optional<DType> dtype = none);

// The same elements in memory of their own, in C order.
Array copy(const ArrayLike& a);

}  // namespace weft
