#pragma once

#include <span>
#include <vector>

#include "weft/array/array.h"
#include "weft/array/runtime/closure.h"

namespace weft::detail {

// Applies a closure's equations one by one, so that every open trace sees them. Returns each of its
// values. The arguments are contiguous.
std::vector<Array> replay(const Closure& closure, std::span<const Array> arguments);

// The outputs among those values.
std::vector<Array> outputs_of(const Closure& closure, std::span<const Array> values);

}  // namespace weft::detail
