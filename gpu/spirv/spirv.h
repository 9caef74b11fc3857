#pragma once

#include <cstdint>
#include <vector>

#include "weft/gpu/ir/capabilities.h"
#include "weft/gpu/ir/shader.h"

namespace weft::detail::gpu {

// A SPIR-V 1.5 module for a shader that `legalize` returned. Its entry point is "main", and all its
// bindings are in set 0. If it shuffles, its pipeline must ask for full subgroups of the size in
// `capabilities`.
std::vector<uint32_t> to_spirv(const Shader& shader, const Capabilities& capabilities);

}  // namespace weft::detail::gpu
