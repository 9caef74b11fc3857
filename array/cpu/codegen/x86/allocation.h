#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "weft/array/cpu/codegen/ir/program.h"

namespace weft::detail::cpu::codegen::x86 {

enum Bank : uint8_t { kWords, kVectors, kMasks };
// For each bank, a bit for each register.
using RegisterSets = std::array<uint32_t, 3>;

Bank bank_of(Type type, const Target& target);

// Where a value is, for all its life.
struct Location {
  enum class Kind : uint8_t { kNowhere, kRegister, kFrame, kConstant, kImmediate };

  bool is_register() const { return kind == Kind::kRegister; }
  bool operator==(const Location&) const = default;

  Kind kind = Kind::kNowhere;
  int32_t number = 0;  // Of the register or the constant; the offset in the frame; or the value.
};

// Where a parameter or a constant is before anything runs.
Location origin_of(const Instruction& instruction);

struct Allocation {
  std::vector<Location> locations;
  RegisterSets used;
  int frame_bytes;  // A multiple of 64.
};

// Allocates by linear scan. Where registers run out, the value that is used least for the length of
// its life stays in memory, which most x86 instructions can read as an operand. A result may take
// the place of an operand that dies there.
Allocation allocate(const Program& program, const RegisterSets& available);

}  // namespace weft::detail::cpu::codegen::x86
