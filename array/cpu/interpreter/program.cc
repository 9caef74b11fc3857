#include "weft/array/cpu/interpreter/program.h"

#include <algorithm>

namespace weft::detail::cpu {
namespace {

// What one slice of an array has read is still in L2 when another, this far behind, wants it.
constexpr int64_t kNearBytes = 128 << 10;

// Roughly, in additions.
int64_t cost_of(ScalarOp op) {
  const TypeRule rule = info(op).rule;
  return rule == TypeRule::kFloat || rule == TypeRule::kBoolAsInt8 || op == ScalarOp::kThreefry ? 6
                                                                                                : 1;
}

// Whether the instruction leaves the bits of its operand as they are.
bool only_renames(const Instruction& instruction, DType operand) {
  const bool same_width = instruction.dtype.itemsize() == operand.itemsize();
  const bool wraps = is_integer(instruction.dtype) && !is_float(operand);
  return instruction.map.op == ScalarOp::kBitcast ||
         (instruction.map.op == ScalarOp::kCast && same_width && wraps);
}

// How an instruction shares a loop with another.
struct Pairing {
  int uses = 0;
  bool is_inner = false;
  Loop loop = nullptr;    // For the outer one,
  int inner_operand = 0;  // with the place of the inner among its operands.
};

// Pairs ops from the end, each with an operand that nothing else needs.
SmallVector<Pairing, 16> find_pairs(const Pass& pass) {
  const auto& program = pass.program;
  SmallVector<Pairing, 16> pairings(program.size(), Pairing());
  for (const Instruction& instruction : program) {
    for (const int operand : instruction.inputs()) ++pairings[operand].uses;
  }
  for (const int result : pass.results) ++pairings[result].uses;

  for (int i = program.size() - 1; i >= 0; --i) {
    Pairing& outer = pairings[i];
    if (outer.is_inner || program[i].inputs().size() != 2) continue;
    const auto& operands = program[i].operands;
    const bool squares = program[i].map.op == ScalarOp::kMultiply && operands[0] == operands[1];
    for (int k = 1; k >= 0 && outer.loop == nullptr; --k) {
      const int inner = operands[k];
      if (pairings[inner].uses > (squares ? 2 : 1) || program[inner].inputs().size() != 2) continue;
      const ScalarOp inner_op = program[inner].map.op;
      outer.loop = squares
                       ? find_squared_loop(inner_op, program[i].dtype)
                       : find_pair_loop({inner_op, program[i].map.op, k == 0}, program[i].dtype);
      outer.inner_operand = k;
      pairings[inner].is_inner = outer.loop != nullptr;
    }
  }
  return pairings;
}

}  // namespace

Program::Program(const Pass& pass, const Dims& order) {
  SmallVector<int, 16> value_of(pass.program.size(), 0);
  for (int i = 0; i < pass.program.size(); ++i) {
    const Instruction& instruction = pass.program[i];
    widest_item_ = std::max(widest_item_, instruction.dtype.itemsize());
    if (!instruction.has_argument()) continue;
    const auto& [dtype, layout] = pass.arguments[instruction.operands[0]];
    const bool loads = instruction.kind == Instruction::Kind::kLoad;
    value_of[i] = sources_.size();
    arguments_.push_back(instruction.operands[0]);
    const Argument walked = {dtype, order.empty() ? layout : layout.transposed(order)};
    const Strided& source = sources_.emplace_back(walked, loads);
    cost_ += std::min<int64_t>(std::abs(source.locator.run_stride()), 4);
  }
  const SmallVector<Pairing, 16> pairings = find_pairs(pass);
  for (int i = 0; i < pass.program.size(); ++i) {
    const auto& [kind, dtype, operands, map, cut] = pass.program[i];
    if (kind != Instruction::Kind::kMap || pairings[i].is_inner) continue;
    const int arity = info(map.op).arity;
    const DType operand = pass.program[operands[arity - 1]].dtype;
    std::array<int, kMaxArity> values = {};
    for (int k = 0; k < arity; ++k) values[k] = value_of[operands[k]];
    if (const int k = pairings[i].inner_operand; pairings[i].loop != nullptr) {
      const auto& inner = pass.program[operands[k]].operands;
      const int inputs = operands[0] == operands[1] ? 2 : 3;
      value_of[i] = add_step(
          {pairings[i].loop, inputs, {value_of[inner[0]], value_of[inner[1]], values[1 - k]}}, 1);
    } else if (only_renames(pass.program[i], operand)) {
      value_of[i] = values[0];
    } else {
      value_of[i] = add_op(map.op, operand, dtype, values);
      steps_.back().check = map.check.get();
      if (map.check) steps_.back().checked_loop = find_checked_loop(map.op);
    }
  }
  for (const int result : pass.results) {
    if (const int step = value_of[result] - sources_.size(); step >= 0 && steps_[step].result < 0) {
      steps_[step].result = results_.size();
    }
    results_.push_back({value_of[result], pass.program[result].dtype.itemsize()});
  }
  assign_blocks();
}

Program::Program(DType dtype, int64_t size) : arguments_{0}, widest_item_(dtype.itemsize()) {
  sources_.emplace_back(Argument{dtype, Layout({size})});
  results_.push_back({0, dtype.itemsize()});
}

int Program::add_step(const Step& step, int64_t cost) {
  steps_.push_back(step);
  cost_ += cost;
  return sources_.size() + steps_.size() - 1;
}

int Program::add_op(ScalarOp op, DType operand, DType result,
                    const std::array<int, kMaxArity>& operands) {
  const int arity = info(op).arity;
  if (const Loop loop = find_loop(op, operand, result)) {
    return add_step({loop, arity, operands}, cost_of(op));
  }
  // Half floats compute in float32, and round after every op, fused or not.
  widest_item_ = std::max(widest_item_, float32.itemsize());
  std::array<int, kMaxArity> widened = {};
  for (int k = 0; k < arity; ++k)
    widened[k] = add_op(ScalarOp::kCast, operand, float32, {operands[k]});
  if (!is_half(result)) return add_op(op, float32, result, widened);
  return add_op(ScalarOp::kCast, float32, result, {add_op(op, float32, float32, widened)});
}

void Program::assign_blocks() {
  SmallVector<int, 16> last_use(sources_.size() + steps_.size(), 0);
  for (int i = 0; i < steps_.size(); ++i) {
    for (int k = 0; k < steps_[i].arity; ++k) last_use[steps_[i].operands[k]] = i;
  }
  for (const Result& result : results_) last_use[result.value] = steps_.size();

  SmallVector<int, 8> free;
  for (int i = 0; i < steps_.size(); ++i) {
    Step& step = steps_[i];
    if (free.empty()) free.push_back(blocks_++);
    step.block = free.back();
    free.pop_back();
    // Operands are freed only now, because a loop may not write to one.
    for (const int value : std::span(step.operands).first(step.arity)) {
      if (value < sources_.size() || last_use[value] != i) continue;
      last_use[value] = -1;
      free.push_back(steps_[value - sources_.size()].block);
    }
  }
}

bool Program::only_reads() const {
  return steps_.empty() && sources_.size() == 1 && sources_[0].is_simple &&
         sources_[0].locator.run_stride() == 1;
}

int64_t Program::longest_tile() const {
  return blocks_ * widest_item_ <= int64_t{sizeof(double)} ? 2 * kBlock : kBlock;
}

int64_t Program::shortest_run() const {
  int64_t run = INT64_MAX;
  for (const Strided& source : sources_) run = std::min(run, source.locator.run_length());
  return run;
}

bool Program::can_fail() const {
  return std::ranges::any_of(steps_, [](const Step& step) { return step.check != nullptr; });
}

int64_t Program::transposing_pitch() const {
  for (const Strided& source : sources_) {
    if (const int64_t pitch = source.locator.transposing_pitch()) return pitch;
  }
  return 0;
}

BoundProgram::BoundProgram(const Program& program, std::span<const Address> arguments)
    : program_(program) {
  bool any_far = false;
  for (int i = 0; i < program.sources_.size(); ++i) {
    const Address& address = arguments[program.arguments_[i]];
    sources_.emplace_back(program.sources_[i], address.data);
    any_far |= address.footprint >= kFarBytes;
  }
  for (int i = 0; kCanPrefetch && any_far && i < sources_.size(); ++i) {
    const bool is_large = arguments[program.arguments_[i]].footprint >= kFarBytes;
    if (is_large && !follows_closely(sources_[i])) far_sources_.push_back(i);
  }
}

// Whether another slice of its array goes just ahead of it, as in a stencil.
bool BoundProgram::follows_closely(const Source& source) const {
  const auto start_of = [](const Source& some) {
    return reinterpret_cast<intptr_t>(some.address_of(some.locator().runs().offset));
  };
  return std::ranges::any_of(sources_, [&](const Source& leader) {
    if (!leader.loads() || leader.locator().runs().strides != source.locator().runs().strides) {
      return false;
    }
    const int64_t lead = start_of(leader) - start_of(source);
    return lead > 0 && lead <= kNearBytes;
  });
}

}  // namespace weft::detail::cpu
