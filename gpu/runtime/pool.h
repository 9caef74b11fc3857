#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "weft/gpu/runtime/driver.h"

namespace weft::detail::gpu {

// Freed device memory, kept for reuse up to the driver's limit. Work runs in order, so a buffer can
// be handed out again while earlier work on it is still in flight.
class Pool {
 public:
  // Sets the driver's `make_room`, to empty this and drain the queue. No request is rounded up past
  // `largest` bytes.
  Pool(Driver& driver, int64_t largest);

  // At least `needed` bytes, and at most an eighth more beyond 256; or null if the device is full
  // even after `make_room`.
  std::shared_ptr<Memory> take(int64_t needed);

  void give_back(std::shared_ptr<Memory> memory);

 private:
  using Entries = std::list<std::shared_ptr<Memory>>;

  // Drops the oldest until at most `limit` bytes are left.
  void trim(int64_t limit);

  Driver& driver_;
  int64_t largest_;
  std::mutex mutex_;
  Entries by_age_;
  std::unordered_map<int64_t, std::vector<Entries::iterator>> by_size_;  // Each oldest first.
  int64_t bytes_ = 0;
};

}  // namespace weft::detail::gpu
