#include "weft/array/cpu/program.h"

#include <algorithm>

namespace weft::detail::cpu {
namespace {

// Roughly, in additions.
int64_t cost_of(ScalarOp op) {
  const TypeRule rule = info(op).rule;
  return rule == TypeRule::kFloat || rule == TypeRule::kBoolAsInt8 || op == ScalarOp::kThreefry ? 6
                                                                                                : 1;
}

void verify(const RangeCheck& check, const int64_t* values, int64_t count) {
  // The sign bit of either difference is set for a value out of range, unless it overflowed, and
  // then that of the other is. This form vectorises without 64-bit comparisons.
  uint64_t suspect = 0;
  for (int64_t i = 0; i < count; ++i) {
    const auto value = static_cast<uint64_t>(values[i]);
    suspect |= (value - check.low) | (check.high - value);
  }
  if (suspect >> 63 == 0) return;
  for (const int64_t value : std::span(values, count)) {
    if (value < check.low || value > check.high) check.fail(value);
  }
}

}  // namespace

Program::Program(const Kernel& kernel, Buffers buffers, const Dims& order) {
  SmallVector<int, 16> value_of(kernel.program.size(), 0);
  for (int i = 0; i < kernel.program.size(); ++i) {
    const Instruction& instruction = kernel.program[i];
    widest_item_ = std::max(widest_item_, instruction.dtype.itemsize());
    if (instruction.kind == Instruction::Kind::kMap) continue;
    const auto& [dtype, layout] = kernel.arguments[instruction.operands[0]];
    const bool loads = instruction.kind == Instruction::Kind::kLoad;
    const std::byte* data = loads ? buffers[instruction.operands[0]]->data() : nullptr;
    value_of[i] = sources_.size();
    const Source& source =
        order.empty() ? sources_.emplace_back(layout, dtype.itemsize(), data)
                      : sources_.emplace_back(layout.transposed(order), dtype.itemsize(), data);
    cost_ += std::min<int64_t>(std::abs(source.locator().run_stride()), 4);
  }
  for (int i = 0; i < kernel.program.size(); ++i) {
    const auto& [kind, dtype, operands, map] = kernel.program[i];
    if (kind != Instruction::Kind::kMap) continue;
    const int arity = info(map.op).arity;
    std::array<int, kMaxArity> values = {};
    for (int k = 0; k < arity; ++k) values[k] = value_of[operands[k]];
    value_of[i] = add_step(map.op, kernel.program[operands[arity - 1]].dtype, dtype, values);
    steps_.back().check = map.check.get();
  }
  for (const int result : kernel.results) {
    results_.push_back({value_of[result], kernel.program[result].dtype.itemsize()});
  }
  assign_blocks();
}

Program::Program(const Buffer& buffer, DType dtype, int64_t size) : widest_item_(dtype.itemsize()) {
  sources_.emplace_back(Layout({size}), dtype.itemsize(), buffer.data());
  results_.push_back({0, dtype.itemsize()});
}

int Program::add_step(ScalarOp op, DType operand, DType result,
                      const std::array<int, kMaxArity>& operands) {
  const int arity = info(op).arity;
  if (const Loop loop = find_loop(op, operand, result)) {
    steps_.push_back({loop, arity, operands});
    cost_ += cost_of(op);
    return sources_.size() + steps_.size() - 1;
  }
  // Half floats compute in float32, and round after every op, fused or not.
  widest_item_ = std::max(widest_item_, float32.itemsize());
  std::array<int, kMaxArity> widened = {};
  for (int k = 0; k < arity; ++k)
    widened[k] = add_step(ScalarOp::kCast, operand, float32, {operands[k]});
  if (!is_half(result)) return add_step(op, float32, result, widened);
  return add_step(ScalarOp::kCast, float32, result, {add_step(op, float32, float32, widened)});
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

int64_t Program::transposing_pitch() const {
  for (const Source& source : sources_) {
    if (const int64_t pitch = source.locator().transposing_pitch()) return pitch;
  }
  return 0;
}

Evaluator::Evaluator(const Program& program, int64_t capacity)
    : program_(program),
      scratch_(program.blocks_ + program.sources_.size() + program.results_.size(),
               capacity * program.widest_item_),
      values_(program.sources_.size() + program.steps_.size(), Values()),
      results_(program.results_.size(), nullptr) {
  for (int i = 0; i < program.sources_.size(); ++i) {
    caches_.push_back({scratch_.block(program.blocks_ + i)});
  }
}

void Evaluator::run(const Tile& tile, std::byte* destination) {
  const int64_t count = tile.size();
  const Values* const first_result = &values_[program_.results_[0].value];
  Values* value = values_.data();
  for (int i = 0; i < caches_.size(); ++i) *value++ = program_.sources_[i].read(tile, caches_[i]);

  for (const Program::Step& step : program_.steps_) {
    std::array<Values, kMaxArity> operands;
    bool uniform = true;
    for (int k = 0; k < step.arity; ++k) {
      operands[k] = values_[step.operands[k]];
      uniform &= operands[k].uniform;
    }
    // What is the same for the whole tile is computed once.
    const int64_t computed = uniform ? 1 : count;
    if (step.check != nullptr)
      verify(*step.check, static_cast<const int64_t*>(operands[0].data), computed);
    const bool delivers = value == first_result && destination != nullptr && !uniform;
    std::byte* block = delivers ? destination : scratch_.block(step.block);
    step.loop(operands.data(), block, computed);
    *value++ = {block, uniform};
  }

  for (int i = 0; i < results_.size(); ++i) {
    const auto& [index, itemsize] = program_.results_[i];
    const Values& result = values_[index];
    const bool delivers = i == 0 && destination != nullptr;
    results_[i] = result.data;
    if (delivers ? result.data == destination : !result.uniform) continue;
    std::byte* block =
        delivers ? destination : scratch_.block(program_.blocks_ + caches_.size() + i);
    find_pack_loop(itemsize)({1, count, 0, result.uniform ? 0 : 1}, result.data, block);
    results_[i] = block;
  }
}

}  // namespace weft::detail::cpu
