#include "weft/array/cpu/codegen/x86/printer.h"

#include <bit>
#include <cstddef>
#include <deque>
#include <memory>
#include <vector>

#include "weft/array/cpu/codegen/ir/frame.h"
#include "weft/array/cpu/codegen/x86/assembler.h"

namespace weft::detail::cpu::codegen::x86 {
namespace {

using namespace Xbyak::util;
using Xbyak::Label;

// The longest is a narrow store with a mask on AVX2, and that of the rest a product of int64.
constexpr size_t kLongestAccess = 320;
constexpr size_t kLongestInstruction = 96;
constexpr size_t kPrologueAndCall = 2048;

size_t most_bytes(const Program& program) {
  size_t bytes = kPrologueAndCall + program.constants.size() * sizeof(uint32_t);
  for (const Instruction& instruction : program.instructions) {
    bytes += instruction.bytes != 0 ? kLongestAccess : kLongestInstruction;
  }
  return bytes;
}

// The frame of a function, and its control flow.
class Printer {
 public:
  Printer(const Program& program, std::span<uint8_t> room)
      : out_(program, room),
        instructions_(program.instructions),
        frame_bytes_(out_.allocation().frame_bytes) {}

  Image run() && {
    // Tools look for a signature in the bytes before a function.
    out_.nop(16);
    const auto entry = static_cast<int>(out_.getSize());
    const Xbyak::Reg64 kept[] = {rbx, rbp, r12, r13, r14, r15};
    out_.endbr64();
    for (const Xbyak::Reg64& each : kept) out_.push(each);
    out_.mov(rbx, rdi);
    print_range(0, static_cast<int>(instructions_.size()));
    out_.mov(eax, 1);
    out_.L(exit_);
    for (int i = std::ssize(kept) - 1; i >= 0; --i) out_.pop(kept[i]);
    out_.vzeroupper();
    out_.ret();

    // These may add to the list.
    for (size_t i = 0; i < rare_.size(); ++i) {  // NOLINT(modernize-loop-convert)
      out_.L(rare_[i].start);
      print_range(rare_[i].first, rare_[i].end);
      out_.jmp(rare_[i].after);
    }
    if (has_calls_) print_call();
    return {{out_.getCode(), out_.getCurr()}, entry, frame_bytes_};
  }

 private:
  // A loop or a branch.
  struct Region {
    int first = 0;
    int end = 0;
    Label start;
    Label after;
  };

  void print_range(int first, int end) {
    for (int i = first; i < end; ++i) {
      const bool is_rare = instructions_[i].op == Op::kIf && is_mask(instructions_[i].type);
      if (is_rare) {
        i = defer_branch(i);
      } else {
        print(i);
      }
    }
  }

  void print(int value) {
    const Instruction& instruction = instructions_[value];
    const Bank bank = bank_of(instruction.type, out_.program().target);
    const auto& operands = instruction.operands;
    switch (instruction.op) {
      case Op::kFrame:
      case Op::kParameter:
      case Op::kConstant:
        return out_.copy(bank, out_.location(value), origin_of(instruction));
      case Op::kVariable:
        return out_.copy(bank, out_.location(value), out_.location(operands[0]));
      case Op::kAssign:
        return out_.copy(bank, out_.location(operands[0]), out_.location(operands[1]));
      case Op::kLoop:
        out_.align(16);
        return out_.L(open_.emplace_back().start);
      case Op::kWhile:
        return leave_unless_less(operands[0], operands[1]);
      case Op::kIf:
        open_.emplace_back();
        return leave_unless_less(operands[0], operands[1]);
      case Op::kEndLoop:
        out_.jmp(open_.back().start);
        [[fallthrough]];
      case Op::kEndIf:
        out_.L(open_.back().after);
        return open_.pop_back();
      case Op::kCall:
        has_calls_ = true;
        out_.mov(ecx, instruction.immediate);
        out_.call(call_);
        out_.test(al, al);
        return out_.jz(exit_);
      default:
        return instruction.bytes != 0 ? print_access(out_, value) : print_arithmetic(out_, value);
    }
  }

  void leave_unless_less(int a, int b) {
    const Xbyak::Reg64 left = out_.in_word(a, rax);
    out_.cmp(left, out_.in_word(b, rcx));
    out_.jge(open_.back().after);
  }

  // A rare branch goes after the function, so that the usual path takes no jump. Returns its end.
  int defer_branch(int start) {
    Region& region = rare_.emplace_back();
    region.first = region.end = start + 1;
    for (int depth = 1;; ++region.end) {
      const Op op = instructions_[region.end].op;
      depth += op == Op::kIf ? 1 : op == Op::kEndIf ? -1 : 0;
      if (depth == 0) break;
    }
    const int mask = instructions_[start].operands[0];
    if (out_.has_masks()) {
      const Xbyak::Opmask lanes = out_.in_mask(mask, k1);
      out_.kortestw(lanes, lanes);
    } else {
      const Vector lanes = out_.in_vector(mask, 0);
      out_.vtestps(lanes, lanes);
    }
    out_.jnz(region.start);
    out_.L(region.after);
    return region.end;
  }

  // A subroutine that runs callback number ecx, and keeps every register that holds a value. The
  // stack is aligned here.
  void print_call() {
    constexpr uint32_t kRsiToR11 = 0x0fc0;
    RegisterSets saved = out_.allocation().used;
    saved[kWords] &= kRsiToR11;
    const int start = frame_bytes_;
    const auto for_each_saved = [&](const auto& visit) {
      frame_bytes_ = start;
      for (const Bank bank : {kVectors, kWords, kMasks}) {
        for (uint32_t left = saved[bank]; left != 0; left &= left - 1) {
          visit(bank, Location{Location::Kind::kRegister, std::countr_zero(left)},
                Location{Location::Kind::kFrame, frame_bytes_});
          frame_bytes_ += bank == kVectors ? out_.vector_bytes() : 8;
        }
      }
    };
    out_.L(call_);
    for_each_saved([&](Bank bank, Location own, Location slot) { out_.copy(bank, slot, own); });
    out_.vzeroupper();
    out_.mov(rdi, rbx);
    out_.mov(esi, ecx);
    out_.call(out_.ptr[rbx + offsetof(Frame, call)]);
    for_each_saved([&](Bank bank, Location own, Location slot) { out_.copy(bank, own, slot); });
    out_.ret();
  }

  Assembler out_;
  const std::vector<Instruction>& instructions_;
  int frame_bytes_;
  Label exit_;
  Label call_;
  bool has_calls_ = false;
  std::deque<Region> open_;
  std::deque<Region> rare_;
};

}  // namespace

Image print(const Program& program) {
  // Most of it is never touched.
  size_t bytes = most_bytes(program) + 64;
  const auto memory = std::make_unique_for_overwrite<uint8_t[]>(bytes);
  void* room = memory.get();
  std::align(64, 0, room, bytes);
  return Printer(program, {static_cast<uint8_t*>(room), bytes}).run();
}

}  // namespace weft::detail::cpu::codegen::x86
