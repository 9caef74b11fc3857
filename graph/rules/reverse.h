#pragma once

#include <span>
#include <vector>

#include "weft/array/array.h"
#include "weft/array/core/trace.h"

namespace weft::detail {

// Reverse mode: carries `cotangents` from `outputs` back along `tape`, and returns what arrives at
// each of `inputs`. The tape is let go of as it is passed, and with it the values that it holds.
//
// The rules build ordinary nodes, so an enclosing transform can trace this like any other code.
std::vector<Array> pull_back(Tape tape, std::span<const Array> inputs,
                             std::span<const Array> outputs, std::span<const Array> cotangents);

}  // namespace weft::detail
