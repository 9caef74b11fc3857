#pragma once

#include <atomic>
#include <chrono>

#include "weft/array/schedule/plan.h"

namespace weft::detail {

// Hears of every kernel that any thread launches, from `start` until `stop`. Each kernel is waited
// for meanwhile, where the device allows that.
class LaunchObserver {
 public:
  using Clock = std::chrono::steady_clock;

  struct Event {
    const Kernel& kernel;
    const Plan::Launch& launch;
    Clock::time_point start;
    Clock::time_point end;
  };

  static bool any() { return count_.load(std::memory_order_relaxed) != 0; }
  static void notify_all(const Event& event);

  LaunchObserver() = default;
  LaunchObserver(const LaunchObserver&) = delete;
  LaunchObserver& operator=(const LaunchObserver&) = delete;

  void start();
  void stop();

 protected:
  ~LaunchObserver() = default;

 private:
  // Calls never overlap.
  virtual void on_launch(const Event& event) = 0;

  static constinit inline std::atomic<int> count_ = 0;
};

}  // namespace weft::detail
