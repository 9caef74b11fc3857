#pragma once

#include "weft/array/runtime/closure.h"

namespace weft::detail {

// A callee for a closure that holds only numbers. It is that of a recent closure which does the
// same, if there is one, so a loop that is traced at each call is planned and transformed only
// once.
Callee::Ref cached_callee(Closure closure);

}  // namespace weft::detail
