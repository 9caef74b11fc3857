#pragma once

#include <cstdint>
#include <functional>

#include "weft/tests/graph/control/interpreter.h"

// Transforms of a function of a program's variables. Each gives another such function, so they
// compose in any order. `choice` decides which of the variables are differentiated or mapped.
namespace weft::testing {

using Function = std::function<Variables(const Variables&)>;

// The results of `f`, and their derivatives along a fixed direction.
Function by_jvp(const Function& f, uint32_t choice);
Function by_differences(const Function& f, uint32_t choice);

// One float, named "loss", that depends on every element of every float result.
Function loss_of(const Function& f);

// That loss, and its gradient.
Function by_grad(const Function& f, uint32_t choice);

// What `by_jvp(loss_of(f), choice)` gives, from what `by_grad(f, choice)` gave.
Variables projected(const Variables& loss_and_gradient, const Variables& inputs, uint32_t choice);

// The results of `f` for three variants of the inputs, stacked.
Function by_vmap(const Function& f, uint32_t choice);
Function by_slices(const Function& f, uint32_t choice);

Function by_jit(const Function& f);
Function by_checkpoint(const Function& f);

}  // namespace weft::testing
