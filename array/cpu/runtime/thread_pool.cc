#include "weft/array/cpu/runtime/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <limits>
#include <memory>
#include <mutex>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <thread>
#include <vector>

#include "hwy/cache_control.h"
#include "weft/array/base/float_mode.h"
#include "weft/array/base/function_ref.h"
#include "weft/system/os/fork.h"
#include "weft/system/os/processors.h"

namespace weft::detail::cpu {
namespace {

using Body = FunctionRef<void(int64_t, int64_t, int)>;

// Long enough to bridge the serial code between two kernels, as waking costs tens of microseconds.
constexpr std::chrono::microseconds kSpinTime{200};
constexpr int kPollsPerYield = 128;
// A share is handed out in halving ranges, down to this fraction: few claims, and an even finish.
constexpr int64_t kFinestSplit = 16;

enum class State : int {
  kIdle,     // The worker is polling.
  kAsleep,   // The worker must be notified.
  kInvited,  // A job is on offer. The worker may accept it, or the caller withdraw it.
  kWorking,  // The worker has accepted.
  kAwaited,  // As kWorking, and the caller must be notified of the end.
};

class Job;

// A thread's mailbox and its share of the job, which reach it in one cache line. The alignment
// keeps the adjacent-line prefetcher away from other slots.
struct alignas(128) WorkerSlot {
  std::atomic<State> state{State::kIdle};
  std::atomic<int> callers_processor{os::current_processor()};
  Job* job = nullptr;
  std::atomic<int64_t> next{0};
  int64_t end = 0;
};

// Polls `done` for a short while, and says whether it came true. Yielding lets threads that have
// work run when there are more threads than cores.
template <class Predicate>
bool spin_until(Predicate done) {
  using Clock = std::chrono::steady_clock;
  const auto poll = [&] {
    for (int i = 0; i < kPollsPerYield; ++i) {
      if (done()) return true;
      hwy::Pause();
    }
    return false;
  };
  if (poll()) return true;
  for (const auto deadline = Clock::now() + kSpinTime; Clock::now() < deadline;) {
    std::this_thread::yield();
    if (poll()) return true;
  }
  return false;
}

// One call of parallel_for. Lives on the caller's stack.
class Job {
 public:
  Job(std::span<const std::unique_ptr<WorkerSlot>> slots, int64_t count, Body body)
      : slots_(slots), body_(body), finest_(1 + (count - 1) / std::ssize(slots) / kFinestSplit) {
    int64_t begin = 0;
    int64_t shares_left = std::ssize(slots);
    for (const auto& slot : slots) {
      slot->job = this;
      slot->next.store(begin, std::memory_order_relaxed);
      begin += (count - begin) / shares_left--;
      slot->end = begin;
    }
  }

  // Returns when every range has been claimed.
  void work(int worker) {
    for (size_t i = 0; i < slots_.size(); ++i) {
      WorkerSlot& share = *slots_[(static_cast<size_t>(worker) + i) % slots_.size()];
      int64_t begin = share.next.load(std::memory_order_relaxed);
      while (begin < share.end) {
        const int64_t left = share.end - begin;
        const int64_t end = begin + std::clamp(finest_, left / 2, left);
        if (share.next.compare_exchange_weak(begin, end, std::memory_order_relaxed)) {
          run(begin, end, worker);
          begin = end;
        }
      }
    }
  }

  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void run(int64_t begin, int64_t end, int worker) {
    if (begin > failed_at_.load(std::memory_order_relaxed)) return;
    try {
      body_(begin, end, worker);
    } catch (...) {
      const std::lock_guard lock(failure_mutex_);
      if (begin > failed_at_.load(std::memory_order_relaxed)) return;
      failed_at_.store(begin, std::memory_order_relaxed);
      failure_ = std::current_exception();
    }
  }

  std::span<const std::unique_ptr<WorkerSlot>> slots_;
  Body body_;
  int64_t finest_;
  std::atomic<int64_t> failed_at_{std::numeric_limits<int64_t>::max()};
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
};

bool change(WorkerSlot& slot, State from, State to) {
  return slot.state.compare_exchange_strong(from, to);
}

[[noreturn]] void serve(WorkerSlot* slot, int worker) {
  const StandardFloatMode mode;
  os::move_away_from(slot->callers_processor.load(std::memory_order_relaxed));
  for (;;) {
    if (!spin_until([&] { return slot->state.load() == State::kInvited; }) &&
        change(*slot, State::kIdle, State::kAsleep)) {
      slot->state.wait(State::kAsleep);
      os::move_away_from(slot->callers_processor.load(std::memory_order_relaxed));
    }
    if (!change(*slot, State::kInvited, State::kWorking)) continue;
    slot->job->work(worker);
    if (slot->state.exchange(State::kIdle) == State::kAwaited) slot->state.notify_all();
  }
}

void invite(WorkerSlot& slot) {
  slot.callers_processor.store(os::current_processor(), std::memory_order_relaxed);
  if (slot.state.exchange(State::kInvited) == State::kAsleep) slot.state.notify_all();
}

// Returns once the worker can no longer touch the job. One that never started is not waited for.
void dismiss(WorkerSlot& slot) {
  if (change(slot, State::kInvited, State::kIdle)) return;
  if (!spin_until([&] { return slot.state.load() != State::kWorking; }) &&
      change(slot, State::kWorking, State::kAwaited)) {
    // ThreadSanitizer cannot see the load inside `wait`, which libstdc++ has compiled.
    while (slot.state.load() == State::kAwaited) slot.state.wait(State::kAwaited);
  }
}

// Never destroyed, and its threads are detached: static destructors may use it, and exit has
// nothing to join.
class Pool {
 public:
  Pool() { slots_.push_back(std::make_unique<WorkerSlot>()); }  // The caller's.

  void run(size_t threads, int64_t count, Body body) {
    grow(threads);
    const auto slots = std::span(slots_).first(std::min(threads, slots_.size()));
    Job job(slots, count, body);
    for (const auto& slot : slots.subspan(1)) invite(*slot);
    job.work(0);
    for (const auto& slot : slots.subspan(1)) dismiss(*slot);
    job.rethrow_failure();
  }

 private:
  // Stops short when the system has no more threads to give.
  void grow(size_t threads) {
    slots_.reserve(threads);
    while (slots_.size() < threads) {
      auto slot = std::make_unique<WorkerSlot>();
      try {
        std::thread(serve, slot.get(), static_cast<int>(slots_.size())).detach();
      } catch (const std::system_error&) {
        return;
      }
      slots_.push_back(std::move(slot));
    }
  }

  std::vector<std::unique_ptr<WorkerSlot>> slots_;
};

// The right to use the pool, held by one caller at a time.
class PoolLock {
 public:
  PoolLock() : held_(!taken_.exchange(true, std::memory_order_acquire)) {}
  PoolLock(const PoolLock&) = delete;
  PoolLock& operator=(const PoolLock&) = delete;
  ~PoolLock() {
    if (held_) taken_.store(false, std::memory_order_release);
  }

  // Null if another caller holds the lock.
  Pool* pool() const {
    if (!held_) return nullptr;
    if (pool_ == nullptr) pool_ = new Pool;
    return pool_;
  }

  // The child of a fork has none of its parent's threads.
  static void abandon_pool() {
    pool_ = nullptr;
    taken_.store(false);
  }

 private:
  static inline constinit std::atomic<bool> taken_{false};
  static inline constinit Pool* pool_ = nullptr;
  bool held_;
};

[[maybe_unused]] const bool kRegistered = os::on_fork({.in_child = PoolLock::abandon_pool});

}  // namespace

int parse_thread_count(std::string_view setting) {
  int count = 0;
  const char* last = setting.data() + setting.size();
  const auto [stop, error] = std::from_chars(setting.data(), last, count);
  if (error == std::errc() && stop == last && count > 0) return count;
  throw std::invalid_argument("WEFT_THREADS must be a positive integer, not \"" +
                              std::string(setting) + "\"");
}

int default_thread_count() {
  // Not initialised under a lock, which the child of a fork could inherit.
  static constinit std::atomic<int> count = 0;
  if (count == 0) {
    const char* setting = std::getenv("WEFT_THREADS");
    count = setting != nullptr && *setting != '\0' ? parse_thread_count(setting)
                                                   : os::usable_processors();
  }
  return count;
}

void parallel_for(int threads, int64_t count, Body body) {
  if (count <= 0) return;
  const StandardFloatMode mode;
  if (threads > 1 && count > 1) {
    const PoolLock lock;
    if (Pool* pool = lock.pool()) {
      pool->run(static_cast<size_t>(std::min<int64_t>(threads, count)), count, body);
      return;
    }
  }
  body(0, count, 0);
}

}  // namespace weft::detail::cpu
