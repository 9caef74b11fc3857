#pragma once

#include <memory>

#include "weft/array/ir/function.h"
#include "weft/array/runtime/compiled_plan.h"

namespace weft::detail {

// The plan of a function that was cut out of pending work. The process keeps the 8 MiB of those
// that were used last, so a loop plans its body once.
std::shared_ptr<const CompiledPlan> cached_plan(const Function& function);

}  // namespace weft::detail
