#pragma once

#include "weft/ops/linalg/elimination.h"

namespace weft::detail {

// What the Eliminate primitive would give, if it took complex matrices.
Array eliminate_complex(Method method, const Array& a, const Array& b);

}  // namespace weft::detail
