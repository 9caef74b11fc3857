#pragma once

#include <memory>

#include "weft/array/schedule/backend.h"
#include "weft/array/schedule/plan.h"

namespace weft::detail::cpu {

// Prepares those of the plan's kernels and sequences whose back end is `cpu`.
std::unique_ptr<const Executable> compile_kernels(const Plan& plan, const Backend& cpu);

}  // namespace weft::detail::cpu
