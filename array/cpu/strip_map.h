#pragma once

#include "weft/array/core/kernel.h"
#include "weft/array/cpu/program.h"
#include "weft/array/cpu/strided.h"

namespace weft::detail::cpu {

// Runs a Map in strips (see loops/strips.h) if that pays: it only does arithmetic in one float
// dtype, on arrays that are too large for the caches, and those lie in long rows or all have the
// same small gaps. There a program's steps would take turns at waiting for memory and leaving it
// idle. Returns whether it did.
bool try_in_strips(const Kernel& kernel, const Program& program, const Sink& sink);

}  // namespace weft::detail::cpu
