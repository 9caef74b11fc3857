#include "weft/array/cpu/interpreter/interpreter.h"

#include <array>
#include <span>

namespace weft::detail::cpu {

void verify(const RangeCheck& check, std::span<const int64_t> values) {
  // The sign bit of either difference is set for a value out of range, unless it overflowed, and
  // then that of the other is. This form vectorises without 64-bit comparisons.
  uint64_t suspect = 0;
  for (const uint64_t value : values) suspect |= (value - check.low) | (check.high - value);
  if (suspect >> 63 == 0) return;
  for (const int64_t value : values) {
    if (value < check.low || value > check.high) check.fail(value);
  }
}

Interpreter::Interpreter(const Steps& steps, std::span<const Address> arguments, int64_t capacity)
    : program_(steps),
      scratch_(program_.blocks_ + program_.sources_.size() + program_.results_.size(),
               capacity * program_.widest_item_),
      values_(program_.sources_.size() + program_.steps_.size(), Values()),
      results_(program_.results_.size(), nullptr) {
  for (int i = 0; i < program_.sources_.size(); ++i) {
    sources_.emplace_back(program_.sources_[i], arguments[program_.arguments_[i]]);
    caches_.push_back({scratch_.block(program_.blocks_ + i)});
  }
}

void Interpreter::run(const Tile& tile, Destinations destinations) {
  const int64_t count = tile.size();
  const auto destination_of = [&](int result) {
    return static_cast<size_t>(result) < destinations.size() ? destinations[result] : nullptr;
  };
  Values* value = values_.data();
  for (int i = 0; i < caches_.size(); ++i) *value++ = sources_[i].read(tile, caches_[i]);

  for (const Steps::Step& step : program_.steps_) {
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
    std::byte* block = uniform ? nullptr : destination_of(step.result);
    if (block == nullptr) block = scratch_.block(step.block);
    if (step.checked_loop != nullptr) {
      if (!step.checked_loop(operands.data(), block, computed)) step.check->fail();
    } else {
      if (step.check != nullptr) {
        verify(*step.check,
               {static_cast<const int64_t*>(operands[0].data), static_cast<size_t>(computed)});
      }
      step.loop(operands.data(), block, computed);
    }
    *value++ = {block, uniform};
  }

  for (int i = 0; i < results_.size(); ++i) {
    const auto& [index, itemsize] = program_.results_[i];
    const Values& result = values_[index];
    std::byte* const destination = destination_of(i);
    const bool delivers = destination != nullptr;
    results_[i] = result.data;
    if (delivers ? result.data == destination : !result.uniform) continue;
    std::byte* block =
        delivers ? destination : scratch_.block(program_.blocks_ + caches_.size() + i);
    find_pack_loop(itemsize)({1, count, 0, result.uniform ? 0 : 1}, result.data, block);
    results_[i] = block;
  }
}

}  // namespace weft::detail::cpu
