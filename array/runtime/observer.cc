#include "weft/array/runtime/observer.h"

#include <mutex>
#include <vector>

#include "weft/array/base/fork.h"

namespace weft::detail {
namespace {

constinit ForkSafeMutex observers_mutex;

std::vector<LaunchObserver*>& observers() {
  return lazy_global([] { return std::vector<LaunchObserver*>(); });
}

}  // namespace

void LaunchObserver::notify_all(const Event& event) {
  const std::lock_guard lock(observers_mutex);
  for (LaunchObserver* observer : observers()) observer->on_launch(event);
}

void LaunchObserver::start() {
  const std::lock_guard lock(observers_mutex);
  observers().push_back(this);
  ++count_;
}

void LaunchObserver::stop() {
  const std::lock_guard lock(observers_mutex);
  count_ -= static_cast<int>(std::erase(observers(), this));
}

}  // namespace weft::detail
