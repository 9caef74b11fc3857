#include "weft/array/cpu/codegen/x86/allocation.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "weft/array/base/small_vector.h"
#include "weft/array/cpu/codegen/ir/frame.h"

namespace weft::detail::cpu::codegen::x86 {
namespace {

using enum Location::Kind;

// How much more often than what is around it a loop's body runs, and a rare branch.
constexpr float kLoopWeight = 16;
constexpr float kRareWeight = 0x1p-16;

// A value lives from its instruction to `end`.
struct Life {
  int end = 0;
  float weight = 0;            // Its uses, each by how often it runs.
  int first_to_end = kAbsent;  // A list of the values that end at this instruction,
  int next_to_end = kAbsent;   // and this one's link in such a list.
};

// For each kLoop, the place of its kEndLoop.
std::vector<int> loop_ends(const std::vector<Instruction>& instructions) {
  std::vector<int> ends(instructions.size());
  SmallVector<int, 4> open;
  for (int i = 0; i < std::ssize(instructions); ++i) {
    if (instructions[i].op == Op::kLoop) open.push_back(i);
    if (instructions[i].op != Op::kEndLoop) continue;
    ends[open.back()] = i;
    open.pop_back();
  }
  return ends;
}

std::vector<Life> lives_of(const std::vector<Instruction>& instructions) {
  const std::vector<int> ends = loop_ends(instructions);
  std::vector<Life> lives(instructions.size());
  SmallVector<int, 4> loops;
  SmallVector<float, 8> weights = {1};
  for (int i = 0; i < std::ssize(instructions); ++i) {
    const Instruction& instruction = instructions[i];
    lives[i].end = i;
    if (origin_of(instruction).kind == kNowhere) lives[i].weight = weights.back();
    for (const int operand : instruction.operands) {
      if (operand == kAbsent) continue;
      // What comes from outside a loop is needed in every round.
      const int* outermost = std::ranges::upper_bound(loops, operand);
      Life& life = lives[operand];
      life.end = std::max(life.end, outermost != loops.end() ? ends[*outermost] : i);
      life.weight += weights.back();
    }
    if (instruction.op == Op::kLoop) {
      loops.push_back(i);
      weights.push_back(weights.back() * kLoopWeight);
    } else if (instruction.op == Op::kIf) {
      weights.push_back(weights.back() * (is_mask(instruction.type) ? kRareWeight : 1));
    } else if (instruction.op == Op::kEndLoop || instruction.op == Op::kEndIf) {
      if (instruction.op == Op::kEndLoop) loops.pop_back();
      weights.pop_back();
    }
  }
  for (int i = 0; i < std::ssize(lives); ++i) {
    if (lives[i].end == i) continue;
    lives[i].next_to_end = std::exchange(lives[lives[i].end].first_to_end, i);
  }
  return lives;
}

class Allocator {
 public:
  Allocator(const Program& program, const RegisterSets& available)
      : program_(program),
        lives_(lives_of(program.instructions)),
        available_(available),
        free_(available),
        result_{std::vector<Location>(lives_.size()), {}, 0} {}

  Allocation run() && {
    for (int i = 0; i < std::ssize(lives_); ++i) give_register(i);
    give_slots();
    return std::move(result_);
  }

 private:
  Bank bank(int value) const {
    return bank_of(program_.instructions[value].result_type(), program_.target);
  }

  float density(int value) const {
    return lives_[value].weight / static_cast<float>(lives_[value].end - value);
  }

  void give_register(int value) {
    RegisterSets freed = {};
    for (int old = lives_[value].first_to_end; old != kAbsent; old = lives_[old].next_to_end) {
      if (!result_.locations[old].is_register()) continue;
      freed[bank(old)] |= 1U << result_.locations[old].number & available_[bank(old)];
      free_[bank(old)] |= freed[bank(old)];
    }
    const Instruction& instruction = program_.instructions[value];
    const Location origin = result_.locations[value] = origin_of(instruction);
    const bool stays = origin.kind == kImmediate || origin.is_register() ||
                       (origin.kind != kNowhere && lives_[value].weight <= 1);
    if (stays || instruction.has_effect()) return;

    const Bank own = bank(value);
    if (free_[own] == 0 && !evict_for(value)) return;
    // Instructions with two operands, and fused ones, then need no copy.
    const int number = std::countr_zero(freed[own] != 0 ? freed[own] : free_[own]);
    free_[own] &= ~(1U << number);
    result_.used[own] |= 1U << number;
    holders_[own][number] = value;
    result_.locations[value] = {kRegister, number};
  }

  // Returns whether it found a value that needs its register less.
  bool evict_for(int value) {
    const Bank own = bank(value);
    int victim = value;
    for (uint32_t left = available_[own]; left != 0; left &= left - 1) {
      const int holder = holders_[own][std::countr_zero(left)];
      if (density(holder) < density(victim)) victim = holder;
    }
    if (victim == value) return false;
    free_[own] |= 1U << result_.locations[victim].number;
    result_.locations[victim] = origin_of(program_.instructions[victim]);
    return true;
  }

  void give_slots() {
    const auto in_lines = [](size_t bytes) { return static_cast<int>(bytes + 63) / 64 * 64; };
    const int first = in_lines(sizeof(Frame) + program_.parameters * sizeof(intptr_t));
    int top = first;
    std::vector<int> unused;
    for (int i = 0; i < std::ssize(lives_); ++i) {
      for (int old = lives_[i].first_to_end; old != kAbsent; old = lives_[old].next_to_end) {
        const auto [kind, offset] = result_.locations[old];
        if (kind == kFrame && offset >= first) unused.push_back(offset);
      }
      if (result_.locations[i].kind != kNowhere || program_.instructions[i].has_effect()) continue;
      if (unused.empty()) unused.push_back(std::exchange(top, top + program_.target.vector_bytes));
      result_.locations[i] = {kFrame, unused.back()};
      unused.pop_back();
    }
    result_.frame_bytes = in_lines(top);
  }

  const Program& program_;
  const std::vector<Life> lives_;
  const RegisterSets available_;
  RegisterSets free_;
  std::array<std::array<int, 32>, 3> holders_ = {};
  Allocation result_;
};

}  // namespace

Bank bank_of(Type type, const Target& target) {
  if (type == Type::kWord) return kWords;
  return is_mask(type) && target.has_mask_registers() ? kMasks : kVectors;
}

Location origin_of(const Instruction& instruction) {
  constexpr int kRbx = 3;
  const int32_t number = instruction.immediate;
  switch (instruction.op) {
    case Op::kFrame:
      return {kRegister, kRbx};
    case Op::kParameter:
      return {kFrame, static_cast<int32_t>(sizeof(Frame) + number * sizeof(intptr_t))};
    case Op::kConstant:
      return {instruction.type == Type::kWord ? kImmediate : kConstant, number};
    default:
      return {};
  }
}

Allocation allocate(const Program& program, const RegisterSets& available) {
  return Allocator(program, available).run();
}

}  // namespace weft::detail::cpu::codegen::x86
