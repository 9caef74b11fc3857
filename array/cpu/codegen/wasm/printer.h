#pragma once

#include "weft/array/cpu/codegen/ir/program.h"

namespace weft::detail::cpu::codegen::wasm {

// A module that imports `env.memory` and `env.table`, and exports an Entry as `run`.
Image print(const Program& program);

}  // namespace weft::detail::cpu::codegen::wasm
