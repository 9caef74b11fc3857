#include "weft/array/base/fork.h"

#include <chrono>
#include <limits>
#include <thread>

#include "weft/array/base/process_mutex.h"
#include "weft/system/os/fork.h"

namespace weft::detail {
namespace {

// A readers-writer lock. A thread shares it while it holds any ForkSafeMutex, and `fork` takes it
// alone. Forks are rare, so waiting is done by polling.
class ForkLock {
 public:
  void lock_shared() {
    if (shares_++ > 0) return;
    // A waiting fork goes first, but not for ever: a reader may be waiting for this thread.
    for (int polls = 0; writers_ > 0 && polls < kPollsInASecond; ++polls) pause();
    while (readers_++ < 0) {
      --readers_;
      pause();
    }
  }

  void unlock_shared() {
    if (--shares_ == 0) --readers_;
  }

  void lock() {
    ++writers_;
    for (int own = own_share(); !readers_.compare_exchange_strong(own, own + kLocked);) {
      own = own_share();
      pause();
    }
    --writers_;
  }

  void unlock() { readers_ -= kLocked; }

  // The threads that were waiting do not exist here.
  void unlock_in_child() {
    writers_ = 0;
    readers_ = own_share();
  }

 private:
  static constexpr int kLocked = std::numeric_limits<int>::min();
  static constexpr int kPollsInASecond = 5000;

  static void pause() {
    std::this_thread::sleep_for(std::chrono::microseconds(1'000'000 / kPollsInASecond));
  }
  static int own_share() { return shares_ > 0 ? 1 : 0; }

  static constinit inline thread_local int shares_ = 0;
  std::atomic<int> readers_ = 0;  // Plus kLocked during a fork.
  std::atomic<int> writers_ = 0;  // Those that wait.
};

constinit ForkLock fork_lock;
constinit const HeldAcrossFork* process_mutexes = nullptr;

// In this order, since the holder of a ForkSafeMutex may need a process mutex to finish.
void before_fork() {
  fork_lock.lock();
  for (const auto* held = process_mutexes; held != nullptr; held = held->next) held->mutex.lock();
}

void unlock_process_mutexes() {
  for (const auto* held = process_mutexes; held != nullptr; held = held->next) held->mutex.unlock();
}

void in_parent() {
  unlock_process_mutexes();
  fork_lock.unlock();
}

void in_child() {
  unlock_process_mutexes();
  fork_lock.unlock_in_child();
}

[[maybe_unused]] const bool kRegistered = os::on_fork({before_fork, in_parent, in_child});

// Unlike the system's id, which a std::recursive_mutex goes by, this is the same in a child.
int thread_number() {
  static constinit std::atomic<int> count = 0;
  static constinit thread_local int number = 0;
  while (number == 0) number = ++count;
  return number;
}

}  // namespace

HeldAcrossFork::HeldAcrossFork(std::mutex& mutex) : mutex(mutex), next(process_mutexes) {
  process_mutexes = this;
}

// A thread that only waits holds up no fork, which may come from the owner.
void ForkSafeMutex::lock() {
  while (!try_lock()) {
    if (const int owner = owner_; owner != 0) owner_.wait(owner);
  }
}

bool ForkSafeMutex::try_lock() {
  fork_lock.lock_shared();
  const int self = thread_number();
  if (int owner = 0; !owner_.compare_exchange_strong(owner, self) && owner != self) {
    fork_lock.unlock_shared();
    return false;
  }
  ++depth_;
  return true;
}

void ForkSafeMutex::unlock() {
  if (--depth_ == 0) {
    owner_ = 0;
    owner_.notify_all();
  }
  fork_lock.unlock_shared();
}

}  // namespace weft::detail
