#pragma once

#include <atomic>
#include <cstdint>

namespace weft::detail {

// The count behind a `Ref`. It starts at one.
class RefCount {
 public:
  void increment() { count_.fetch_add(1, std::memory_order_relaxed); }

  // Returns whether that was the last reference. A sole owner has nobody to race with, and so
  // skips the atomic write.
  bool decrement() { return unique() || count_.fetch_sub(1, std::memory_order_acq_rel) == 1; }

  int64_t value() const { return count_.load(std::memory_order_acquire); }
  bool unique() const { return value() == 1; }

 private:
  std::atomic<int64_t> count_ = 1;
};

}  // namespace weft::detail
