#pragma once

#include <span>
#include <vector>

#include "weft/array/core/primitive.h"
#include "weft/array/handle.h"

namespace weft::detail::prim {

// Runs `function` on the host, for what no primitive can express, such as a factorisation. It gets
// each of one or more `inputs` in C order, and writes every element of a result of `dtype` for each
// of `shapes`. It may throw, and is not called if all the results are empty.
std::vector<Array> host_call(HostFunction function, std::span<const Array> inputs, DType dtype,
                             std::span<const Shape> shapes);

}  // namespace weft::detail::prim
