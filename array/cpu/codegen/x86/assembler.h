#pragma once

// Keeps `and`, `or` and `xor` operators, and leaves out Xbyak's own executable memory.
#define XBYAK_NO_OP_NAMES
#define XBYAK_DONT_USE_MMAP_ALLOCATOR
#include <xbyak/xbyak.h>

#include <cstdint>
#include <optional>
#include <span>

#include "weft/array/cpu/codegen/ir/program.h"
#include "weft/array/cpu/codegen/x86/allocation.h"

namespace weft::detail::cpu::codegen::x86 {

// A vector register of any width.
using Vector = Xbyak::Ymm;

// A register, or memory in its place.
class Source {
 public:
  explicit Source(const Xbyak::Reg& in_register) : register_(in_register) {}
  explicit Source(const Xbyak::Address& in_memory) : memory_(in_memory) {}

  operator const Xbyak::Operand&() const {
    if (memory_) return *memory_;
    return register_;
  }

 private:
  Xbyak::Reg register_;
  std::optional<Xbyak::Address> memory_;
};

// Xbyak, and the way to a program's values. rbx holds the Frame. rax, rcx, rdx, k1, k2 and the last
// three vectors are temporaries, for values that live in memory and for steps within an
// instruction.
class Assembler : public Xbyak::CodeGenerator {
 public:
  // The constants go at the start of `room`.
  Assembler(const Program& program, std::span<uint8_t> room);

  const Program& program() const { return program_; }
  const Allocation& allocation() const { return allocation_; }
  const Location& location(int value) const { return allocation_.locations[value]; }
  bool has_masks() const { return program_.target.has_mask_registers(); }
  int vector_bytes() const { return program_.target.vector_bytes; }

  Vector vector(int number) const;
  Vector temporary(int which) const { return vector(program_.target.registers() - 1 - which); }
  static Xbyak::Xmm lowest(const Vector& whole) { return Xbyak::Xmm(whole.getIdx()); }
  // Its lower half, and at least 16 bytes.
  Xbyak::Xmm half(const Vector& whole) const;

  // A value where it is.
  Source source(int value) const;
  // A value in a register: its own, or the given one.
  Vector in_vector(int value, int temporary);
  Xbyak::Opmask in_mask(int value, const Xbyak::Opmask& temporary);
  Xbyak::Reg64 in_word(int value, const Xbyak::Reg64& temporary);

  // Where to compute a value: in its register, or in the first temporary of its kind. `keep` then
  // takes it from any register to its location.
  Vector vector_for(int value) const;
  Xbyak::Opmask mask_for(int value) const;
  Xbyak::Reg64 word_for(int value) const;
  void keep(int value, const Xbyak::Reg& computed);

  void copy(Bank bank, const Location& to, const Location& from);

 private:
  Xbyak::Address address_of(const Location& location) const;
  Xbyak::Reg register_in(Bank bank, int number) const;
  void load(Bank bank, int number, const Location& from);
  void save(Bank bank, const Location& to, int number);

  const Program& program_;
  const Allocation allocation_;
};

// The instructions that touch memory, and those that compute.
void print_access(Assembler& out, int value);
void print_arithmetic(Assembler& out, int value);

}  // namespace weft::detail::cpu::codegen::x86
