#pragma once

#include <atomic>
#include <cstdint>

#include "weft/array/base/stats.h"

namespace weft::detail {

// One figure behind `stats()`. Every device adds to it and a user may reset it, so it cannot serve
// for a decision, and only `stats()` can read it. It orders nothing, so every access is relaxed.
class Counter {
 public:
  void add(int64_t amount) { value_.fetch_add(amount, kRelaxed); }

  // Also keeps the highest value so far in `peak`.
  void add(int64_t amount, Counter& peak) {
    const int64_t total = value_.fetch_add(amount, kRelaxed) + amount;
    int64_t seen = peak.get();
    while (seen < total && !peak.value_.compare_exchange_weak(seen, total, kRelaxed)) {
    }
  }

 private:
  friend Stats weft::stats();
  friend void weft::reset_stats();

  void set(int64_t value) { value_.store(value, kRelaxed); }
  int64_t get() const { return value_.load(kRelaxed); }

  static constexpr auto kRelaxed = std::memory_order_relaxed;
  std::atomic<int64_t> value_ = 0;
};

struct Counters {
  Counter kernels;
  Counter compilations;
  Counter transfers;
  Counter live_bytes;
  Counter peak_bytes;
  Counter pooled_bytes;
  Counter allocated_bytes;
  Counter plan_bytes;
  Counter generated_kernels;
  Counter code_bytes;
};

constinit inline Counters counters;

}  // namespace weft::detail
