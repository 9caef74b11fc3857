#pragma once

#include "weft/array/prim.h"

namespace weft::detail {

// `value`, but computing it throws a ValueError with the literal `text` unless `holds` is true
// throughout. Nothing is read, so this also works under a transform. The two broadcast.
inline Array require(const Array& holds, const char* text, const Array& value) {
  const Array checked = prim::check_range(holds, {1, 1, RangeCheck::Kind::kValueError, text});
  return prim::select(checked, value, false);
}

}  // namespace weft::detail
