#pragma once

#include <memory>

#include "weft/array/schedule/backend.h"
#include "weft/array/schedule/plan.h"

namespace weft::detail::cpu {

// Prepares those of the plan's kernels and sequences whose back end is `cpu`.
std::unique_ptr<const Executable> compile_kernels(const Plan& plan, const Backend& cpu);

// Whether the kernel checks no value, and finds all its scratch in each thread's own memory.
bool always_finishes(const Kernel& kernel);

}  // namespace weft::detail::cpu
