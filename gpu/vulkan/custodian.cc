#include "weft/gpu/vulkan/custodian.h"

#include <algorithm>
#include <utility>

#include "weft/gpu/vulkan/loader.h"

namespace weft::detail::gpu::vulkan {

Custodian::Lease::Lease(Custodian& custodian, std::function<void()> destroy)
    : custodian_(custodian) {
  const std::lock_guard lock(custodian_.mutex_);
  entry_ = custodian_.leased_.insert(custodian_.leased_.end(), {std::move(destroy)});
}

Custodian::Lease::~Lease() {
  if (loader_is_inherited()) return;  // The mutex may have been locked at the fork.
  const std::lock_guard lock(custodian_.mutex_);
  entry_->last_batch = custodian_.newest_batch_;
  custodian_.returned_.splice(custodian_.returned_.end(), custodian_.leased_, entry_);
}

void Custodian::collect() {
  std::list<Entry> unused;
  {
    const std::lock_guard lock(mutex_);
    const auto busy = std::ranges::find_if(
        returned_, [&](const Entry& entry) { return entry.last_batch > finished_batch_; });
    unused.splice(unused.end(), returned_, returned_.begin(), busy);
  }
  for (const Entry& entry : unused) entry.destroy();
}

void Custodian::clear() {
  const std::lock_guard lock(mutex_);
  for (const Entry& entry : std::exchange(returned_, {})) entry.destroy();
  for (Entry& entry : leased_) std::exchange(entry.destroy, [] {})();
}

}  // namespace weft::detail::gpu::vulkan
