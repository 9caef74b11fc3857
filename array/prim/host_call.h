#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "weft/array/handle.h"
#include "weft/array/ir/primitive.h"

namespace weft::detail::prim {

enum class Effect : uint8_t { kNone, kOrdered };

// Runs `function` on the host, for what no primitive can express, such as a factorisation. It gets
// each of one or more `inputs` in C order, and writes every element of a result of `dtype` for each
// of `shapes`. It may throw. Unless it has an effect, it is not called if all the results are empty
// or unused. If it has one, it is called each time that the plain code would call it, and in that
// order, under any transform.
std::vector<Array> host_call(HostFunction function, std::span<const Array> inputs, DType dtype,
                             std::span<const Shape> shapes, Effect effect = Effect::kNone);

// The same, for results of several dtypes.
struct HostResult {
  DType dtype;
  Shape shape;
};
std::vector<Array> host_call(HostFunction function, std::span<const Array> inputs,
                             std::span<const HostResult> results, Effect effect);

}  // namespace weft::detail::prim
