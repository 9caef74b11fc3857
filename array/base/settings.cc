#include "weft/array/base/settings.h"

#include <atomic>

namespace weft::detail {
namespace {

struct ProcessSettings {
  std::atomic<Mode> mode = Mode::pynative;
  std::atomic<Backend*> backend = nullptr;
  std::atomic<Precision> precision = Precision::single;
  std::atomic<int> threads = 0;
};

constinit ProcessSettings process;
constinit thread_local Settings thread;

template <class Target>
void change(Target& target, const Settings& changes) {
  const auto copy_if_set = [](auto& field, const auto& given) {
    if (given) field = *given;  // NOLINT(bugprone-optional-value-conversion): or an atomic.
  };
  copy_if_set(target.mode, changes.mode);
  copy_if_set(target.backend, changes.backend);
  copy_if_set(target.precision, changes.precision);
  copy_if_set(target.threads, changes.threads);
}

}  // namespace

void change_process_settings(const Settings& changes) { change(process, changes); }

Settings change_thread_settings(const Settings& changes) {
  const Settings previous = thread;
  change(thread, changes);
  return previous;
}

void restore_thread_settings(const Settings& previous) { thread = previous; }

void BackendChoice::choose(Backend& backend) {
  previous_ = thread.backend.value_or(nullptr);
  made_ = true;
  thread.backend = &backend;
}

void BackendChoice::undo() {
  thread.backend = previous_ != nullptr ? std::optional(previous_) : std::nullopt;
}

Mode current_mode() { return thread.mode.value_or(process.mode); }
Precision current_precision() { return thread.precision.value_or(process.precision); }
Backend* chosen_backend() { return thread.backend.value_or(process.backend); }
int chosen_threads() { return thread.threads.value_or(process.threads); }

}  // namespace weft::detail
