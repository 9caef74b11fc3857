#pragma once

#include <vector>

#include "weft/array/schedule/pass.h"
#include "weft/gpu/runtime/command_list.h"

// A bad value spoils only what is computed from it, even where one kernel has several outputs.
namespace weft::detail::gpu {

bool has_checks(const Pass& pass);

// Gives each check an address of its own, by which a command list knows it.
void tell_checks_apart(Pass& pass);

// Which buffers and checks lead to each output.
std::vector<ErrorFlow> error_flows(CommandList& list, const Pass& pass);

}  // namespace weft::detail::gpu
