#include "weft/array/cpu/codegen/x86/assembler.h"

#include <cstring>

namespace weft::detail::cpu::codegen::x86 {
namespace {

using enum Location::Kind;

RegisterSets available_in(const Target& target) {
  constexpr uint32_t kFromRbpOn = 0xffe0;
  constexpr uint32_t kFromK3On = 0xf8;
  return {kFromRbpOn, (1U << (target.registers() - 3)) - 1, kFromK3On};
}

}  // namespace

Assembler::Assembler(const Program& program, std::span<uint8_t> room)
    : CodeGenerator(room.size(), room.data()),
      program_(program),
      allocation_(allocate(program, available_in(program.target))) {
  const auto constants = std::as_bytes(std::span(program.constants));
  if (!constants.empty()) std::memcpy(room.data(), constants.data(), constants.size());
  setSize(constants.size());
  setDefaultJmpNEAR(true);
}

Vector Assembler::vector(int number) const {
  using Kind = Xbyak::Operand::Kind;
  const int bytes = vector_bytes();
  return Vector(number, bytes == 64 ? Kind::ZMM : bytes == 32 ? Kind::YMM : Kind::XMM, 8 * bytes);
}

Xbyak::Xmm Assembler::half(const Vector& whole) const {
  return vector_bytes() == 64 ? Xbyak::Ymm(whole.getIdx()) : lowest(whole);
}

Source Assembler::source(int value) const {
  const Location& where = location(value);
  if (!where.is_register()) return Source(address_of(where));
  const Bank bank = bank_of(program_.instructions[value].result_type(), program_.target);
  return Source(register_in(bank, where.number));
}

Vector Assembler::in_vector(int value, int temporary) {
  if (location(value).is_register()) return vector(location(value).number);
  const Vector loaded = this->temporary(temporary);
  load(kVectors, loaded.getIdx(), location(value));
  return loaded;
}

Xbyak::Opmask Assembler::in_mask(int value, const Xbyak::Opmask& temporary) {
  if (location(value).is_register()) return Xbyak::Opmask(location(value).number);
  load(kMasks, temporary.getIdx(), location(value));
  return temporary;
}

Xbyak::Reg64 Assembler::in_word(int value, const Xbyak::Reg64& temporary) {
  if (location(value).is_register()) return Xbyak::Reg64(location(value).number);
  load(kWords, temporary.getIdx(), location(value));
  return temporary;
}

Vector Assembler::vector_for(int value) const {
  return location(value).is_register() ? vector(location(value).number) : temporary(0);
}

Xbyak::Opmask Assembler::mask_for(int value) const {
  return location(value).is_register() ? Xbyak::Opmask(location(value).number) : k1;
}

Xbyak::Reg64 Assembler::word_for(int value) const {
  return location(value).is_register() ? Xbyak::Reg64(location(value).number) : rax;
}

void Assembler::keep(int value, const Xbyak::Reg& computed) {
  const Bank bank = computed.isREG() ? kWords : computed.isOPMASK() ? kMasks : kVectors;
  copy(bank, location(value), {kRegister, computed.getIdx()});
}

void Assembler::copy(Bank bank, const Location& to, const Location& from) {
  if (to == from) return;
  if (to.is_register()) return load(bank, to.number, from);
  if (from.is_register()) return save(bank, to, from.number);
  const int between = bank == kWords ? rax.getIdx() : bank == kMasks ? 1 : temporary(0).getIdx();
  load(bank, between, from);
  save(bank, to, between);
}

Xbyak::Address Assembler::address_of(const Location& location) const {
  if (location.kind == kFrame) return ptr[rbx + location.number];
  return ptr[rip + static_cast<const void*>(getCode() + location.number * vector_bytes())];
}

Xbyak::Reg Assembler::register_in(Bank bank, int number) const {
  if (bank == kWords) return Xbyak::Reg64(number);
  if (bank == kMasks) return Xbyak::Opmask(number);
  return vector(number);
}

void Assembler::load(Bank bank, int number, const Location& from) {
  if (from.kind == kImmediate) return mov(Xbyak::Reg64(number), int64_t{from.number});
  const Source source =
      from.is_register() ? Source(register_in(bank, from.number)) : Source(address_of(from));
  if (bank == kWords) return mov(Xbyak::Reg64(number), source);
  if (bank == kMasks) return kmovw(Xbyak::Opmask(number), source);
  vmovaps(vector(number), source);
}

void Assembler::save(Bank bank, const Location& to, int number) {
  if (bank == kWords) return mov(address_of(to), Xbyak::Reg64(number));
  if (bank == kMasks) return kmovw(address_of(to), Xbyak::Opmask(number));
  vmovaps(address_of(to), vector(number));
}

}  // namespace weft::detail::cpu::codegen::x86
