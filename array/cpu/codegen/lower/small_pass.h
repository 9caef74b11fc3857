#pragma once

#include <cstdint>
#include <optional>

#include "weft/array/cpu/codegen/lower/held_memory.h"

// Passes so small that they are written out in full, on elements that are held in vectors. Their
// buffers are numbered as those of a HeldMemory.
namespace weft::detail::cpu::codegen {

// About how many instructions the pass takes with so many lanes of int32 in use, or nothing if it
// cannot be written out.
std::optional<int64_t> estimate_small_pass(const Pass& pass, int lanes);

void write_small_pass(const Pass& pass, const Packing& packing, HeldMemory& memory);

}  // namespace weft::detail::cpu::codegen
