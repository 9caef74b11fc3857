#pragma once

#include "weft/array/prim.h"

namespace weft::detail {

// `sin(pi * x)`, without the rounding of that product: it is zero at every integer.
inline Array sin_pi(const Array& x) {
  const Array nearest = prim::map(ScalarOp::kRint, x);
  const Array sine = prim::map(ScalarOp::kSin, (x - nearest) * pi);
  return prim::select(prim::map(ScalarOp::kRint, nearest * 0.5) * 2 == nearest, sine, -sine);
}

// `tan(pi * x)`, likewise.
inline Array tan_pi(const Array& x) {
  return prim::map(ScalarOp::kTan, (x - prim::map(ScalarOp::kRint, x)) * pi);
}

}  // namespace weft::detail
