#include "weft/gpu/vulkan/deletion_queue.h"

#include <algorithm>
#include <utility>

#include "weft/gpu/vulkan/loader.h"

namespace weft::detail::gpu::vulkan {

DeletionQueue::Lease::Lease(DeletionQueue& deletion_queue, std::function<void()> destroy)
    : deletion_queue_(deletion_queue) {
  const std::lock_guard lock(deletion_queue_.mutex_);
  entry_ = deletion_queue_.leased_.insert(deletion_queue_.leased_.end(), {std::move(destroy)});
}

DeletionQueue::Lease::~Lease() {
  if (loader_is_inherited()) return;  // The mutex may have been locked at the fork.
  const std::lock_guard lock(deletion_queue_.mutex_);
  entry_->last_batch = deletion_queue_.newest_batch_;
  deletion_queue_.returned_.splice(deletion_queue_.returned_.end(), deletion_queue_.leased_,
                                   entry_);
}

void DeletionQueue::collect() {
  std::list<Entry> unused;
  {
    const std::lock_guard lock(mutex_);
    const auto busy = std::ranges::find_if(
        returned_, [&](const Entry& entry) { return entry.last_batch > finished_batch_; });
    unused.splice(unused.end(), returned_, returned_.begin(), busy);
  }
  for (const Entry& entry : unused) entry.destroy();
}

void DeletionQueue::clear() {
  const std::lock_guard lock(mutex_);
  for (const Entry& entry : std::exchange(returned_, {})) entry.destroy();
  for (Entry& entry : leased_) std::exchange(entry.destroy, [] {})();
}

}  // namespace weft::detail::gpu::vulkan
