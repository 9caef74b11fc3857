#pragma once

#include <atomic>
#include <memory>

// The child of a `fork` has one thread, so a lock that another thread held would stay locked there.
// Shared data is therefore guarded by what is here, or by a `process_mutex`.
namespace weft::detail {

// A recursive mutex for which `fork` waits: the child finds it free, and what it guards whole,
// unless the forking thread held it. Never lock one while holding a `process_mutex`.
class ForkSafeMutex {
 public:
  void lock();
  bool try_lock();
  void unlock();

 private:
  std::atomic<int> owner_ = 0;  // A thread's number, or zero.
  int depth_ = 0;
};

// The result of the lambda `make`, which is kept from the first call on and never destroyed. A
// local static would be made under a lock. Here threads that race each make one, and the first
// wins.
template <class Make>
auto& lazy_global(const Make& make) {
  using T = decltype(make());
  static constinit std::atomic<T*> instance = nullptr;
  T* known = instance.load(std::memory_order_acquire);
  if (known != nullptr) [[likely]]
    return *known;
  std::unique_ptr<T> made(new T(make()));
  return instance.compare_exchange_strong(known, made.get()) ? *made.release() : *known;
}

}  // namespace weft::detail
