#pragma once

#include "weft/array/ir/function.h"

namespace weft::detail {

// Makes every equation and output skip what mattered only to derivatives, and use the first of any
// values that are computed alike. The equations that this leaves unused stay where they are.
void simplify(Function& function);

}  // namespace weft::detail
