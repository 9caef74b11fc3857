#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "weft/array/array.h"
#include "weft/gpu/ir/capabilities.h"

// Runs a function on the GPU, and checks it against the CPU, which is checked against NumPy.
namespace weft::testing {

using Leaves = std::vector<Array>;
using Function = std::function<Leaves(const Leaves&)>;

const detail::gpu::Capabilities& capabilities();

// Seeded, computed, and on the CPU.
Array noise(const Shape& shape, DType dtype = float32);

// Small whole numbers, whose sums and products are exact.
Array whole_noise(const Shape& shape, DType dtype = float32);

// Computed.
Leaves moved(const Leaves& arrays, Device device);

// Expects the CPU's results from plain code, and from three calls under `jit`: the first, the one
// that records, and a replay. Returns the dispatches of the last.
int64_t dispatches_of(const Function& function, const Leaves& inputs, double tolerance = 1e-5);

// The same for the plain code.
int64_t plain_dispatches_of(const Function& function, const Leaves& inputs);

}  // namespace weft::testing
