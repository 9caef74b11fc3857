#pragma once

#include <mutex>

namespace weft::detail {

// While it exists, every `fork` holds `mutex`. Only for globals.
struct HeldAcrossFork {
  explicit HeldAcrossFork(std::mutex& mutex);

  std::mutex& mutex;
  const HeldAcrossFork* next;
};

template <class Tag>
constinit inline std::mutex mutex_for;
template <class Tag>
inline const HeldAcrossFork held_across_fork(mutex_for<Tag>);

// The one mutex of the process for `Tag`. It works before `main` and after it, and is held across
// `fork`, so that a child never inherits it locked. No thread may hold two of these at once.
template <class Tag>
std::mutex& process_mutex() {
  static_cast<void>(&held_across_fork<Tag>);  // Instantiates it, to be made at start-up.
  return mutex_for<Tag>;
}

}  // namespace weft::detail
