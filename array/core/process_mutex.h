#pragma once

#include <pthread.h>

#include <mutex>

namespace weft::detail {

// The one mutex of the process for `Tag`. It works before `main` and after it, and is held across
// `fork`, so that a child never inherits it locked. No thread may hold two of these at once.
template <class Tag>
std::mutex& process_mutex() {
  static std::mutex* const mutex = [] {
    static auto* const instance = new std::mutex;
    const auto unlock = [] { instance->unlock(); };
    pthread_atfork([] { instance->lock(); }, unlock, unlock);
    return instance;
  }();
  return *mutex;
}

}  // namespace weft::detail
