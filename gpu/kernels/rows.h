#pragma once

#include "weft/array/schedule/kernel.h"
#include "weft/gpu/runtime/command_list.h"

namespace weft::detail::gpu {

// Adds all the passes of a kRows as one dispatch, if a row suits a group. Returns whether it did.
bool add_by_rows(CommandList& list, const Kernel& kernel);

}  // namespace weft::detail::gpu
