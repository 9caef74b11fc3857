#pragma once

#include <vector>

#include "weft/array/runtime/closure.h"

namespace weft::detail {

// Whether it has a host function, or a custom rule that is no plain function. Those are made anew
// by each call, and may hold what must not outlive it, so such a function is not cached.
bool holds_code(const Function& function);

// A callee for a closure that holds only numbers. It is that of a recent closure which does the
// same, if there is one, so a loop that is traced at each call is planned and transformed only
// once.
//
// Derivatives are cheaper for a number that is known, so it stays in the closure until it is seen
// to change. Then it becomes a further argument, and is appended to `lifted`.
Callee::Ref cached_callee(Closure closure, std::vector<NodeRef>& lifted);

}  // namespace weft::detail
