#pragma once

#include "weft/array/array.h"

// The two Bessel functions that NumPy has. Integers give the default float dtype.
namespace weft {

// The modified Bessel function of the first kind and order 0. `special::i0e` does not overflow.
Array i0(const ArrayLike& x);

// `sin(pi * x) / (pi * x)`, which is 1 at zero, and exactly 0 at the other integers.
Array sinc(const ArrayLike& x);

}  // namespace weft
