#pragma once

#include <span>

#include "weft/array/cpu/codegen/lower/bundle.h"
#include "weft/array/ir/primitive.h"

namespace weft::detail::cpu::codegen {

// Applies a scalar op, with the bits and the errors of the interpreter's loops.
Bundle apply(const Lanes& lanes, const Map& map, std::span<const Bundle> operands, DType result);

// For an op whose result is like its two operands.
Bundle apply(const Lanes& lanes, ScalarOp op, const Bundle& a, const Bundle& b);

// Whether the op has no instructions here, so that generated code calls the interpreter's loop.
bool is_left_to_interpreter(ScalarOp op, DType operand, const Target& target);

}  // namespace weft::detail::cpu::codegen
