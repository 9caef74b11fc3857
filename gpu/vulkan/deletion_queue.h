#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <list>
#include <mutex>

namespace weft::detail::gpu::vulkan {

// Destroys a device's objects once their users have let go and the work so far is done. Letting go
// makes no Vulkan call, so it is safe at exit, after a fork, and when the device is gone.
class DeletionQueue {
  struct Entry {
    std::function<void()> destroy;
    uint64_t last_batch = 0;
  };

 public:
  // Keeps one object from `destroy`.
  class Lease {
   public:
    Lease(DeletionQueue& deletion_queue, std::function<void()> destroy);
    Lease(const Lease&) = delete;
    ~Lease();

   private:
    DeletionQueue& deletion_queue_;
    std::list<Entry>::iterator entry_;
  };

  // From now on, work of this batch may use any object.
  void begin_batch(uint64_t batch) { newest_batch_ = batch; }
  // This batch and all before it are done.
  void finish_batch(uint64_t batch) { finished_batch_ = batch; }
  uint64_t finished_batch() const { return finished_batch_; }

  // Destroys what neither a lease nor unfinished work needs.
  void collect();
  // Destroys everything. The device must be idle.
  void clear();

 private:
  std::atomic<uint64_t> newest_batch_ = 0;
  std::atomic<uint64_t> finished_batch_ = 0;
  std::mutex mutex_;
  std::list<Entry> leased_;
  std::list<Entry> returned_;  // Oldest first.
};

}  // namespace weft::detail::gpu::vulkan
