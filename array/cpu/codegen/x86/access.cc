// Loads and stores.

#include "weft/array/cpu/codegen/x86/assembler.h"

namespace weft::detail::cpu::codegen::x86 {
namespace {

using namespace Xbyak::util;
using Xbyak::Xmm;

class Access {
 public:
  Access(Assembler& out, const Instruction& instruction)
      : out_(out),
        bytes_(instruction.bytes),
        is_signed_(instruction.is_signed),
        mask_(instruction.operands[Instruction::kMask]),
        start_(out.in_word(instruction.operands[Instruction::kBase], rax) + instruction.immediate) {
    if (const int index = instruction.operands[Instruction::kIndex]; index != kAbsent) {
      start_ = start_ + out.in_word(index, rcx) * bytes_;
    }
  }

  void load(const Vector& to) {
    if (mask_ == kAbsent) return read(to, ptr[start_]);
    if (out_.has_masks()) return read(to | out_.in_mask(mask_, k1) | T_z, ptr[start_]);
    if (bytes_ >= 4) return out_.vmaskmovps(to, out_.in_vector(mask_, 1), ptr[start_]);
    const Xmm packed = Assembler::lowest(out_.temporary(0));
    out_.vpxor(packed, packed, packed);
    for_each_lane([&](int lane, const Xbyak::Address& element) {
      bytes_ == 1 ? out_.vpinsrb(packed, packed, element, lane)
                  : out_.vpinsrw(packed, packed, element, lane);
    });
    read(to, packed);
  }

  void load_one(const Vector& to) {
    if (bytes_ == 8) return out_.vpbroadcastq(to, ptr[start_]);
    if (bytes_ == 4) return out_.vbroadcastss(to, ptr[start_]);
    const Xbyak::Address element = bytes_ == 1 ? byte[start_] : word[start_];
    is_signed_ ? out_.movsx(edx, element) : out_.movzx(edx, element);
    out_.vmovd(Assembler::lowest(to), edx);
    out_.vpbroadcastd(to, Assembler::lowest(to));
  }

  void store(const Vector& from) {
    if (out_.has_masks()) {
      const Xbyak::Address to =
          mask_ == kAbsent ? ptr[start_] : ptr[start_] | out_.in_mask(mask_, k1);
      if (bytes_ == 1) return out_.vpmovdb(to, from);
      if (bytes_ == 2) return out_.vpmovdw(to, from);
      return bytes_ == 4 ? out_.vmovups(to, from) : out_.vmovupd(to, from);
    }
    if (bytes_ < 4) return store_narrow(from);
    if (mask_ == kAbsent) return out_.vmovups(ptr[start_], from);
    out_.vmaskmovps(ptr[start_], out_.in_vector(mask_, 1), from);
  }

  void store_one(const Vector& from) {
    const Xmm lowest = Assembler::lowest(from);
    if (bytes_ < 4) return store_lane(ptr[start_], lowest, 0);
    bytes_ == 4 ? out_.vmovss(ptr[start_], lowest) : out_.vmovsd(ptr[start_], lowest);
  }

  void load_word(const Xbyak::Reg64& to) { out_.mov(to, ptr[start_]); }

  // Into L2, which can wait for more lines at once than L1.
  void prefetch() { out_.prefetcht1(ptr[start_]); }

  void stream(const Vector& from) { out_.vmovntps(ptr[start_], from); }

 private:
  void read(const Vector& to, const Xbyak::Operand& from) {
    if (bytes_ == 1) return is_signed_ ? out_.vpmovsxbd(to, from) : out_.vpmovzxbd(to, from);
    if (bytes_ == 2) return is_signed_ ? out_.vpmovsxwd(to, from) : out_.vpmovzxwd(to, from);
    bytes_ == 4 ? out_.vmovups(to, from) : out_.vmovupd(to, from);
  }

  // AVX2 narrows only by saturating, so the upper bits are cleared first.
  void store_narrow(const Vector& from) {
    const Vector cleared = out_.temporary(0);
    const Xmm packed = Assembler::lowest(cleared);
    const Xmm upper = Assembler::lowest(out_.temporary(1));
    out_.vpslld(cleared, from, 32 - 8 * bytes_);
    out_.vpsrld(cleared, cleared, 32 - 8 * bytes_);
    if (out_.vector_bytes() == 32) out_.vextracti128(upper, cleared, 1);
    out_.vpackusdw(packed, packed, upper);
    if (bytes_ == 1) out_.vpackuswb(packed, packed, packed);
    if (mask_ != kAbsent) {
      return for_each_lane([&](int lane, const auto& to) { store_lane(to, packed, lane); });
    }
    const int total = bytes_ * out_.vector_bytes() / 4;
    if (total == 16) return out_.vmovups(ptr[start_], packed);
    total == 8 ? out_.vmovq(ptr[start_], packed) : out_.vmovd(ptr[start_], packed);
  }

  void store_lane(const Xbyak::Address& to, const Xmm& from, int lane) {
    bytes_ == 1 ? out_.vpextrb(to, from, lane) : out_.vpextrw(to, from, lane);
  }

  // AVX2 masks no narrow elements.
  template <class Visit>
  void for_each_lane(const Visit& visit) {
    Xbyak::Label done;
    out_.vmovmskps(edx, out_.in_vector(mask_, 1));
    for (int lane = 0; lane < out_.vector_bytes() / 4; ++lane) {
      out_.test(dl, 1 << lane);
      out_.jz(done);
      visit(lane, ptr[start_ + lane * bytes_]);
    }
    out_.L(done);
  }

  Assembler& out_;
  int bytes_;
  bool is_signed_;
  int mask_;
  Xbyak::RegExp start_;
};

}  // namespace

void print_access(Assembler& out, int value) {
  const Instruction& instruction = out.program().instructions[value];
  Access access(out, instruction);
  if (instruction.op == Op::kPrefetch) return access.prefetch();
  if (instruction.stores()) {
    const Vector from = out.in_vector(instruction.operands[Instruction::kValue], 0);
    if (instruction.op == Op::kStream) return access.stream(from);
    return instruction.op == Op::kStore ? access.store(from) : access.store_one(from);
  }
  if (instruction.type == Type::kWord) {
    access.load_word(out.word_for(value));
    return out.keep(value, out.word_for(value));
  }
  const Vector to = out.vector_for(value);
  instruction.op == Op::kLoad ? access.load(to) : access.load_one(to);
  out.keep(value, to);
}

}  // namespace weft::detail::cpu::codegen::x86
