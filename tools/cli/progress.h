#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>

namespace weft::detail::cli {

// A bar on standard error, if that is a terminal, from half a second into the work until its end.
// It has a thread of its own, so its clock runs on through a long step.
class Progress {
 public:
  Progress();
  ~Progress();

  // Adds to the steps that are still to do.
  void expect(size_t steps);
  void advance();

  // Calls `print` with the bar out of its way.
  void interrupt(const std::function<void()>& print);

 private:
  void draw_until_finished();

  std::mutex mutex_;
  std::condition_variable finish_;
  size_t done_ = 0;
  size_t total_ = 0;
  bool is_drawn_ = false;
  bool is_finished_ = false;
  std::thread painter_;
};

}  // namespace weft::detail::cli
