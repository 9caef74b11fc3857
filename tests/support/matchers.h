#pragma once

#include <gmock/gmock.h>

#include "weft/array/array.h"

namespace weft::testing {

// The dtype, shape and values of `expected`. NaN equals NaN.
::testing::Matcher<const Array&> IsArray(const ArrayLike& expected);

// The same, with the same bits: this tells the two zeros apart.
::testing::Matcher<const Array&> HasBitsOf(const Array& expected);

// The dtype and shape of `expected`, and values within `tolerance` times its largest finite
// magnitude. The default is 16 units in the last place of the dtype.
::testing::Matcher<const Array&> IsCloseTo(const ArrayLike& expected, double tolerance = 0);

}  // namespace weft::testing
