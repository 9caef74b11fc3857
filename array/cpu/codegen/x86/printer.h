#pragma once

#include "weft/array/cpu/codegen/ir/program.h"

namespace weft::detail::cpu::codegen::x86 {

// An Entry in the System V convention, with its constants. It runs at any address that is a
// multiple of 64.
Image print(const Program& program);

}  // namespace weft::detail::cpu::codegen::x86
