#pragma once

#include <span>

#include "weft/array/array.h"
#include "weft/array/ir/trace.h"

namespace weft::detail {

// Whether `tape` makes `outputs` from its inputs by linear steps, so that its derivative at zero is
// its derivative everywhere. Steps that guard a value and otherwise pass it on also count: a clip,
// and a choice by equality, such as that of a support.
bool is_linear(const Tape& tape, std::span<const Array> inputs, std::span<const Array> outputs);

}  // namespace weft::detail
