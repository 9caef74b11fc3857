#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "weft/gpu/ir/builder.h"
#include "weft/gpu/ir/shader.h"

// Runs shaders without a device, one thread after another, so they can have no barrier or shuffle.
namespace weft::detail::gpu {

// The liberties that the interpreter takes, all of which Vulkan allows. Whatever they are, a
// built-in function or a conversion gives nonsense outside its domain, and a shift past the width
// or an integer division by zero is a std::logic_error.
struct Machine {
  bool fuses = false;      // kMultiplyAdd rounds once.
  bool flushes = false;    // f32 arithmetic reads and writes subnormals as zeros.
  bool is_sloppy = false;  // Quotients and roots are at their worst, and need a normal reciprocal.
};

using Memory = std::vector<uint32_t>;

// Runs the group at this place in the grid.
void interpret(const Shader& shader, const Machine& machine, std::span<const uint32_t> parameters,
               std::span<Memory> memories, std::array<uint32_t, 2> place = {});

// The bits of many values.
using Column = std::vector<uint64_t>;

// A shader in which each thread applies `function` to its values of these types.
Shader map_shader(std::span<const Type> types, const std::function<Value(const Values&)>& function);

// Runs one of those, before or after `legalize`, on a column for each type.
Column interpret_map(Shader shader, const Machine& machine, std::span<const Column> operands);

}  // namespace weft::detail::gpu
