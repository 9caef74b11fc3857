#pragma once

#include "weft/array/array.h"

namespace weft::detail {

// The derivative of the determinant of each float matrix by its elements, also if it is singular.
Array cofactors(const Array& x);

}  // namespace weft::detail
