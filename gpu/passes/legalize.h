#pragma once

#include "weft/gpu/ir/capabilities.h"
#include "weft/gpu/ir/shader.h"

namespace weft::detail::gpu {

// Rewrites a shader into one with the same effect that uses only what the device has:
//   - the group's number comes from its place in rows of kGroupsInRow, and spare groups do nothing;
//   - an f64 is rounded to a whole number by addition;
//   - 64-bit integers become pairs of words, or else get the sign of an i32 from a shift;
//   - comparisons, choices and negations of floats look at their bits, and no constant is NaN or
//     infinite;
//   - statements whose values are not used are dropped.
Shader legalize(const Shader& shader, const Capabilities& capabilities);

}  // namespace weft::detail::gpu
