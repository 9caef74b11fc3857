#include "weft/array/cpu/interpreter/steps.h"

#include <algorithm>

namespace weft::detail::cpu {
namespace {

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

}  // namespace

Steps::Steps(const Pass& pass, const Dims& order) {
  SmallVector<int, 16> value_of(pass.program.size(), 0);
  for (int i = 0; i < pass.program.size(); ++i) {
    const Instruction& instruction = pass.program[i];
    widest_item_ = std::max(widest_item_, instruction.dtype.itemsize());
    if (!instruction.has_argument()) continue;
    const auto& [dtype, layout] = pass.arguments[instruction.operands[0]];
    value_of[i] = sources_.size();
    arguments_.push_back(instruction.operands[0]);
    const Argument walked = {dtype, order.empty() ? layout : layout.transposed(order)};
    const Strided& source = sources_.emplace_back(walked, pass.reads[instruction.operands[0]]);
    cost_ += std::min<int64_t>(std::abs(source.locator.run_stride()), 4);
  }
  for (int i = 0; i < pass.program.size(); ++i) {
    const auto& [kind, dtype, operands, map, cut] = pass.program[i];
    if (kind != Instruction::Kind::kMap) continue;
    const int arity = info(map.op).arity;
    const DType operand = pass.program[operands[arity - 1]].dtype;
    std::array<int, kMaxArity> values = {};
    for (int k = 0; k < arity; ++k) values[k] = value_of[operands[k]];
    if (only_renames(pass.program[i], operand)) {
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

Steps::Steps(DType dtype, int64_t size) : arguments_{0}, widest_item_(dtype.itemsize()) {
  sources_.emplace_back(Argument{dtype, Layout({size})});
  results_.push_back({0, dtype.itemsize()});
}

int Steps::add_step(const Step& step, int64_t cost) {
  steps_.push_back(step);
  cost_ += cost;
  return sources_.size() + steps_.size() - 1;
}

int Steps::add_op(ScalarOp op, DType operand, DType result,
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

void Steps::assign_blocks() {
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

bool Steps::only_reads() const {
  return steps_.empty() && sources_.size() == 1 && sources_[0].is_simple &&
         sources_[0].locator.run_stride() == 1;
}

int Steps::loops() const {
  const auto verifies = [](const Step& step) { return step.check && !step.checked_loop; };
  return steps_.size() + static_cast<int>(std::ranges::count_if(steps_, verifies));
}

bool Steps::reads_in_place() const { return std::ranges::all_of(sources_, &Strided::is_simple); }

int64_t Steps::longest_tile() const {
  return blocks_ * widest_item_ <= int64_t{sizeof(double)} ? 2 * kBlock : kBlock;
}

int64_t Steps::shortest_run() const {
  int64_t run = INT64_MAX;
  for (const Strided& source : sources_) run = std::min(run, source.locator.run_length());
  return run;
}

bool Steps::can_fail() const {
  return std::ranges::any_of(steps_, [](const Step& step) { return step.check != nullptr; });
}

int64_t Steps::transposing_pitch() const {
  for (const Strided& source : sources_) {
    if (const int64_t pitch = source.locator.transposing_pitch()) return pitch;
  }
  return 0;
}

}  // namespace weft::detail::cpu
