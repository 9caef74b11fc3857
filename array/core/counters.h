#pragma once

#include <atomic>
#include <cstdint>

namespace weft::detail {

// The figures behind `stats()`. They order nothing, so every access is relaxed.
class Counter {
 public:
  // Returns the new value.
  int64_t add(int64_t amount) { return value_.fetch_add(amount, kRelaxed) + amount; }
  void raise_to(int64_t floor) {
    int64_t seen = get();
    while (seen < floor && !value_.compare_exchange_weak(seen, floor, kRelaxed)) {
    }
  }
  void set(int64_t value) { value_.store(value, kRelaxed); }
  int64_t get() const { return value_.load(kRelaxed); }

 private:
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
};

constinit inline Counters counters;

}  // namespace weft::detail
