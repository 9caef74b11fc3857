#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "weft/array/schedule/backend.h"
#include "weft/array/schedule/pass.h"
#include "weft/array/schedule/plan.h"

// Runs a Loop or a Cond on any device, by running the plans of its functions, unless the device
// makes one kernel of a loop. Only a while loop waits for a GPU.
namespace weft::detail {

using ControlFlow = std::function<void(std::span<const Binding>)>;

// Null for any other pass. `pass` outlives the result.
ControlFlow compile_control_flow(const Pass& pass);

// The plans that it runs, if any.
std::vector<std::shared_ptr<const Plan>> plans_inside(const Primitive& primitive);

// Whether it is a Loop that its device makes one kernel of.
bool is_fused_loop(const Primitive& primitive);

}  // namespace weft::detail
