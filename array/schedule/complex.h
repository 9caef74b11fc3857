#pragma once

#include "weft/array/schedule/pass.h"

// Complex arithmetic becomes arithmetic on pairs of reals, so that no back end ever sees it.
namespace weft::detail {

// Whether the program does more with a complex value than move it.
bool computes_with_complex(const Pass& pass);

// Gives each complex value of the program a real one for each part that is needed, and a Map an
// output for each part of its result. Whole operands stay as they are.
void split_into_parts(Pass& pass);

}  // namespace weft::detail
