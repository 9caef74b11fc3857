#pragma once

#include "weft/array/array.h"

// Modified Bessel functions of the first kind, of float32 or float64. The scaled ones are
// multiplied by `exp(-abs(x))`.
namespace weft::detail {

Array bessel_i0(const Array& x);
Array scaled_bessel_i0(const Array& x);
Array scaled_bessel_i1(const Array& x);

}  // namespace weft::detail
