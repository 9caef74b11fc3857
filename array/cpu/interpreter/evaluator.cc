#include "weft/array/cpu/interpreter/evaluator.h"

#include <array>
#include <span>

namespace weft::detail::cpu {
namespace {

// A step has one share of the prefetching, and a caller that prefetches has these.
constexpr int kCallersShares = 8;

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

Evaluator::Evaluator(const BoundProgram& program, int64_t capacity, Prefetching prefetching)
    : program_(*program),
      sources_(program.sources()),
      scratch_(program_.blocks_ + program_.sources_.size() + program_.results_.size(),
               capacity * program_.widest_item_),
      values_(program_.sources_.size() + program_.steps_.size(), Values()),
      results_(program_.results_.size(), nullptr),
      far_sources_(prefetching == Prefetching::kByHardware ? std::span<const int>()
                                                           : program.far_sources()),
      prefetcher_(
          far_sources_.empty() ? 0 : static_cast<int>(far_sources_.size()) + results_.size(),
          program_.steps_.size() + 1 +
              (prefetching == Prefetching::kMostlyByCaller ? kCallersShares : 0)) {
  for (int i = 0; i < program_.sources_.size(); ++i) {
    caches_.push_back({scratch_.block(program_.blocks_ + i)});
  }
}

void Evaluator::predict_next_tile(int64_t count, Destinations destinations) {
  // One loop from memory to memory is a steady stream, which the hardware prefetches better.
  const bool is_steady =
      program_.steps_.size() == 1 && !destinations.empty() && destinations[0] != nullptr;
  if (is_steady || far_sources_.empty()) return;
  int array = 0;
  for (const int index : far_sources_) {
    const Source& source = sources_[index];
    const ReadCache& cache = caches_[index];
    prefetcher_.follow(array++, source.address_of(cache.place), cache.patch, source.itemsize());
  }
  for (int i = 0; i < std::ssize(destinations); ++i) {
    if (destinations[i] == nullptr) continue;
    prefetcher_.follow(array + i, destinations[i], {1, count, 0, 1}, program_.results_[i].itemsize);
  }
}

void Evaluator::run(const Tile& tile, Destinations destinations) {
  const int64_t count = tile.size();
  const auto destination_of = [&](int result) {
    return static_cast<size_t>(result) < destinations.size() ? destinations[result] : nullptr;
  };
  Values* value = values_.data();
  for (int i = 0; i < caches_.size(); ++i) *value++ = sources_[i].read(tile, caches_[i]);

  predict_next_tile(count, destinations);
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
    std::byte* block = uniform ? nullptr : destination_of(step.result);
    if (block == nullptr) block = scratch_.block(step.block);
    if (step.checked_loop != nullptr) {
      if (!step.checked_loop(operands.data(), block, computed)) step.check->fail();
    } else {
      if (step.check != nullptr)
        verify(*step.check, static_cast<const int64_t*>(operands[0].data), computed);
      step.loop(operands.data(), block, computed);
    }
    *value++ = {block, uniform};
    prefetcher_.fetch_a_share();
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
