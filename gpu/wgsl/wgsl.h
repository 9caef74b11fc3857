#pragma once

#include <string>

#include "weft/gpu/ir/shader.h"

namespace weft::detail::gpu {

// WGSL for a shader that `legalize` returned for a device with no 64-bit type, no subgroups and no
// promise about special values. Its entry point is "main", and all its bindings are in group 0. It
// may read a buffer in vectors of four words, so each binding must be whole vectors.
std::string to_wgsl(const Shader& shader);

}  // namespace weft::detail::gpu
