#pragma once

#include <cstdint>

namespace weft {

// What the whole process has done since it started, or since `reset_stats`.
struct Stats {
  int64_t kernels = 0;            // Passes over data. Fused operations count once.
  int64_t compilations = 0;       // Functions that `jit` has planned, and shaders.
  int64_t transfers = 0;          // Copies between devices.
  int64_t live_bytes = 0;         // Held by arrays now.
  int64_t peak_bytes = 0;         // The highest that `live_bytes` has been.
  int64_t pooled_bytes = 0;       // Freed, and kept for reuse.
  int64_t allocated_bytes = 0;    // Every buffer handed out, from the pool or not.
  int64_t plan_bytes = 0;         // Held by plans now: those of `jit`, and up to 8 MiB of others.
  int64_t generated_kernels = 0;  // Pieces of machine code made for the CPU.
  int64_t code_bytes = 0;         // Held by that code now: what plans use, and up to 8 MiB more.
};

// The figures as they stand now.
Stats stats();

// Zeroes the totals, and lowers `peak_bytes` to `live_bytes`.
void reset_stats();

}  // namespace weft
