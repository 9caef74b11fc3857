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
  bool decrement() {
    return unique() || (count_.fetch_sub(1, std::memory_order_acq_rel) & ~kWeaklyHeld) == 1;
  }

  int64_t value() const { return count_.load(std::memory_order_acquire) & ~kWeaklyHeld; }
  // Whether nobody else has a reference, or can get one.
  bool unique() const { return count_.load(std::memory_order_acquire) == 1; }

  // A weak reference does not keep the object alive. Whoever destroys an object that has one must
  // clear it first, under the lock that guards the calls below.
  bool weakly_held() const { return (count_.load(std::memory_order_acquire) & kWeaklyHeld) != 0; }
  void hold_weakly() { count_.fetch_or(kWeaklyHeld, std::memory_order_relaxed); }
  void clear_weak_hold() { count_.fetch_and(~kWeaklyHeld, std::memory_order_acq_rel); }

  // Adds a reference, unless the last is gone. Returns whether it did.
  bool try_increment() {
    int64_t seen = count_.load(std::memory_order_relaxed);
    while ((seen & ~kWeaklyHeld) != 0) {
      if (count_.compare_exchange_weak(seen, seen + 1, std::memory_order_relaxed)) return true;
    }
    return false;
  }

 private:
  static constexpr int64_t kWeaklyHeld = int64_t{1} << 62;

  std::atomic<int64_t> count_ = 1;
};

}  // namespace weft::detail
