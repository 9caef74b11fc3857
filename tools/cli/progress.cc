#include "weft/tools/cli/progress.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>

#include "weft/array/types/message.h"

namespace weft::detail::cli {
namespace {

constexpr std::chrono::milliseconds kPeriod(500);
constexpr size_t kWidth = 30;
constexpr char kEraseLine[] = "\r\x1b[K";

}  // namespace

Progress::Progress() {
  if (isatty(STDERR_FILENO) != 0) painter_ = std::thread([this] { draw_until_finished(); });
}

Progress::~Progress() {
  interrupt([this] { is_finished_ = true; });
  finish_.notify_one();
  if (painter_.joinable()) painter_.join();
}

void Progress::expect(size_t steps) {
  const std::lock_guard lock(mutex_);
  total_ += steps;
}

void Progress::advance() {
  const std::lock_guard lock(mutex_);
  ++done_;
}

void Progress::interrupt(const std::function<void()>& print) {
  const std::lock_guard lock(mutex_);
  if (is_drawn_) std::fputs(kEraseLine, stderr);
  is_drawn_ = false;
  print();
}

void Progress::draw_until_finished() {
  const auto start = std::chrono::steady_clock::now();
  std::unique_lock lock(mutex_);
  while (!finish_.wait_for(lock, kPeriod, [this] { return is_finished_; })) {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    const size_t total = std::max<size_t>(total_, 1);
    const std::string bar(kWidth * done_ / total, '#');
    fmt::print(stderr, "{}[{:{}}] {}/{} {:.1f} s", kEraseLine, bar, kWidth, done_, total,
               elapsed.count());
    is_drawn_ = true;
  }
}

}  // namespace weft::detail::cli
