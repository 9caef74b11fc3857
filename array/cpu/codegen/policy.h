#pragma once

#include <cstdint>
#include <optional>

#include "weft/array/cpu/codegen/ir/target.h"

namespace weft::detail::cpu::codegen {

enum class Policy : uint8_t {
  kNever,
  kWhenEarned,
  kAlways,  // For tests: from the first run on, and even where the interpreter is faster.
};

// At first what WEFT_CODEGEN says, and a ValueError if that is malformed.
Policy policy();
void set_policy(Policy chosen);

// The instruction set of the interpreter's loops, if there is a printer for it.
std::optional<Target> native_target();

}  // namespace weft::detail::cpu::codegen
