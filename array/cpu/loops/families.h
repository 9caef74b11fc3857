#pragma once

#include "weft/array/cpu/loops/loops.h"

// The parts of `find_loop`, one for each file of loops, which compile in parallel. Each returns
// null for an op that belongs to another, or for a dtype that the op does not take.
namespace weft::detail::cpu {

Loop find_arithmetic_loop(ScalarOp op, DType dtype);
Loop find_logic_loop(ScalarOp op, DType dtype);
Loop find_elementary_loop(ScalarOp op, DType dtype);
Loop find_division_loop(ScalarOp op, DType dtype);
Loop find_cast_loop(DType from, DType to);
Loop find_threefry_loop();

}  // namespace weft::detail::cpu
