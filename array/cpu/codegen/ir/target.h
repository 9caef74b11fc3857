#pragma once

#include <cstdint>

namespace weft::detail::cpu::codegen {

enum class InstructionSet : uint8_t { kAvx2, kAvx512, kWasm };

// What a program is written for.
struct Target {
  // With the widest vectors that it has.
  static constexpr Target of(InstructionSet set) {
    return {set, set == InstructionSet::kAvx512 ? 64 : set == InstructionSet::kAvx2 ? 32 : 16};
  }

  bool has_fma() const { return set != InstructionSet::kWasm; }
  bool has_lane_shifts() const { return set != InstructionSet::kWasm; }
  bool has_scale() const { return set == InstructionSet::kAvx512; }
  // Whether it can prefetch, align stores to cache lines, and have them bypass the caches.
  bool controls_caches() const { return set != InstructionSet::kWasm; }
  // Masks then have registers of their own, and cost a load or a store nothing.
  bool has_mask_registers() const { return set == InstructionSet::kAvx512; }
  int registers() const { return set == InstructionSet::kAvx512 ? 32 : 16; }

  bool operator==(const Target&) const = default;

  InstructionSet set;
  int vector_bytes;  // 16, 32 or 64.
};

}  // namespace weft::detail::cpu::codegen
