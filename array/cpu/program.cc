#include "weft/array/cpu/program.h"

#include <algorithm>

namespace weft::detail::cpu {
namespace {

constexpr int64_t kFarBytes = 8 << 20;
// What one slice of an array has read is still in L2 when another, this far behind, wants it.
constexpr int64_t kNearBytes = 128 << 10;
// A step has one share of the prefetching. Asking for many lines at once stalls the core.
constexpr int kCallersShares = 8;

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
SmallVector<Pairing, 16> find_pairs(const Kernel& kernel) {
  const auto& program = kernel.program;
  SmallVector<Pairing, 16> pairings(program.size(), Pairing());
  const auto operands_of = [](const Instruction& instruction) {
    const bool maps = instruction.kind == Instruction::Kind::kMap;
    return std::span(instruction.operands).first(maps ? info(instruction.map.op).arity : 0);
  };
  for (const Instruction& instruction : program) {
    for (const int operand : operands_of(instruction)) ++pairings[operand].uses;
  }
  for (const int result : kernel.results) ++pairings[result].uses;

  for (int i = program.size() - 1; i >= 0; --i) {
    Pairing& outer = pairings[i];
    if (outer.is_inner || operands_of(program[i]).size() != 2) continue;
    for (int k = 1; k >= 0 && outer.loop == nullptr; --k) {
      const int inner = program[i].operands[k];
      if (pairings[inner].uses > 1 || operands_of(program[inner]).size() != 2) continue;
      outer.loop =
          find_pair_loop({program[inner].map.op, program[i].map.op, k == 0}, program[i].dtype);
      outer.inner_operand = k;
      pairings[inner].is_inner = outer.loop != nullptr;
    }
  }
  return pairings;
}

// Whether argument `index` is too large to be in a cache, and no other slice of its buffer goes
// just ahead of it, as in a stencil.
bool is_far(const Kernel& kernel, Buffers buffers, int index) {
  if (buffers[index]->bytes() < kFarBytes) return false;
  const auto& [dtype, layout] = kernel.arguments[index];
  for (size_t other = 0; other < buffers.size(); ++other) {
    const Layout& leader = kernel.arguments[other].layout;
    if (buffers[other] != buffers[index] || leader.strides != layout.strides) continue;
    const int64_t lead = (leader.offset - layout.offset) * dtype.itemsize();
    if (lead > 0 && lead <= kNearBytes) return false;
  }
  return true;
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
    if (loads && is_far(kernel, buffers, instruction.operands[0]))
      far_sources_.push_back(value_of[i]);
    const Source& source =
        order.empty() ? sources_.emplace_back(layout, dtype.itemsize(), data)
                      : sources_.emplace_back(layout.transposed(order), dtype.itemsize(), data);
    cost_ += std::min<int64_t>(std::abs(source.locator().run_stride()), 4);
  }
  const SmallVector<Pairing, 16> pairings = find_pairs(kernel);
  for (int i = 0; i < kernel.program.size(); ++i) {
    const auto& [kind, dtype, operands, map] = kernel.program[i];
    if (kind != Instruction::Kind::kMap || pairings[i].is_inner) continue;
    const int arity = info(map.op).arity;
    const DType operand = kernel.program[operands[arity - 1]].dtype;
    std::array<int, kMaxArity> values = {};
    for (int k = 0; k < arity; ++k) values[k] = value_of[operands[k]];
    if (const int k = pairings[i].inner_operand; pairings[i].loop != nullptr) {
      const auto& inner = kernel.program[operands[k]].operands;
      value_of[i] = add_step(
          {pairings[i].loop, 3, {value_of[inner[0]], value_of[inner[1]], values[1 - k]}}, 1);
    } else if (only_renames(kernel.program[i], operand)) {
      value_of[i] = values[0];
    } else {
      value_of[i] = add_op(map.op, operand, dtype, values);
      steps_.back().check = map.check.get();
    }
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

bool Program::can_fail() const {
  return std::ranges::any_of(steps_, [](const Step& step) { return step.check != nullptr; });
}

int64_t Program::transposing_pitch() const {
  for (const Source& source : sources_) {
    if (const int64_t pitch = source.locator().transposing_pitch()) return pitch;
  }
  return 0;
}

Evaluator::Evaluator(const Program& program, int64_t capacity, bool leaves_prefetching)
    : program_(program),
      scratch_(program.blocks_ + program.sources_.size() + program.results_.size(),
               capacity * program.widest_item_),
      values_(program.sources_.size() + program.steps_.size(), Values()),
      results_(program.results_.size(), nullptr),
      prefetcher_(program.far_sources_.empty() ? 0 : program.far_sources_.size() + 1,
                  program.steps_.size() + 1 + (leaves_prefetching ? kCallersShares : 0)) {
  for (int i = 0; i < program.sources_.size(); ++i) {
    caches_.push_back({scratch_.block(program.blocks_ + i)});
  }
}

void Evaluator::predict_next_tile(int64_t count, const std::byte* destination) {
  // One loop from memory to memory is a steady stream, which the hardware prefetches better.
  const bool is_steady = program_.steps_.size() == 1 && destination != nullptr;
  if (is_steady || program_.far_sources_.empty()) return;
  int array = 0;
  for (const int index : program_.far_sources_) {
    const Source& source = program_.sources_[index];
    const ReadCache& cache = caches_[index];
    prefetcher_.follow(array++, source.address_of(cache.place), cache.patch, source.itemsize());
  }
  if (destination == nullptr) return;
  prefetcher_.follow(array, destination, {1, count, 0, 1}, program_.results_[0].itemsize);
}

void Evaluator::run(const Tile& tile, std::byte* destination) {
  const int64_t count = tile.size();
  const Values* const first_result = &values_[program_.results_[0].value];
  Values* value = values_.data();
  for (int i = 0; i < caches_.size(); ++i) *value++ = program_.sources_[i].read(tile, caches_[i]);

  predict_next_tile(count, destination);
  prefetcher_.fetch_a_share();
  for (const Program::Step& step : program_.steps_) {
    std::array<Values, kMaxArity> operands;
    bool uniform = true;
    for (int k = 0; k < step.arity; ++k) {
      // Field by field, as it was stored: one wide load would wait for every store before it.
      const Values& operand = values_[step.operands[k]];
      operands[k] = {operand.data, operand.uniform};
      uniform &= operand.uniform;
    }
    // What is the same for the whole tile is computed once.
    const int64_t computed = uniform ? 1 : count;
    if (step.check != nullptr)
      verify(*step.check, static_cast<const int64_t*>(operands[0].data), computed);
    const bool delivers = value == first_result && destination != nullptr && !uniform;
    std::byte* block = delivers ? destination : scratch_.block(step.block);
    step.loop(operands.data(), block, computed);
    *value++ = {block, uniform};
    prefetcher_.fetch_a_share();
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
