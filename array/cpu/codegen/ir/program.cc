#include "weft/array/cpu/codegen/ir/program.h"

#include <bit>

#include "weft/array/base/hash.h"

namespace weft::detail::cpu::codegen {

uint32_t hash_of(const Instruction& instruction) {
  return Hasher().add_each(std::bit_cast<std::array<uint64_t, 3>>(instruction)).value();
}

uint32_t hash_of(const Program& program) {
  Hasher hasher;
  for (const Instruction& instruction : program.instructions) hasher.add(hash_of(instruction));
  return hasher.add_each(program.constants).value();
}

}  // namespace weft::detail::cpu::codegen
