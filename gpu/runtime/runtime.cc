#include "weft/gpu/runtime/runtime.h"

#include "weft/array/base/counters.h"
#include "weft/array/types/message.h"
#include "weft/gpu/passes/legalize.h"

namespace weft::detail::gpu {

BufferRef Runtime::allocate(int64_t bytes) {
  driver_->check_usable();
  check_limit(bytes, capabilities_.buffer_bytes);
  std::shared_ptr<Memory> memory = bytes > 0 ? pool_.take(bytes) : nullptr;
  if (bytes > 0 && !memory) {
    throw MemoryError(message("cannot allocate {} bytes on {}", bytes, description_));
  }
  return BufferRef::adopt(new DeviceBuffer(pool_, std::move(memory), bytes));
}

void Runtime::check_limit(int64_t bytes, int64_t limit) const {
  if (bytes <= limit) return;
  throw ValueError(message("{} bytes are past the limit of {} for one storage buffer on {}", bytes,
                           limit, description_));
}

std::shared_ptr<Pipeline> Runtime::find(std::string_view key) {
  const std::lock_guard lock(mutex_);
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return nullptr;
  by_use_.splice(by_use_.end(), by_use_, found->second);
  return found->second->second;
}

std::shared_ptr<Pipeline> Runtime::compile(std::string_view key, const Shader& shader) {
  std::shared_ptr<Pipeline> pipeline = driver_->compile(legalize(shader, capabilities_));
  counters.compilations.add(1);
  Entries dropped;  // Outlives the lock.
  const std::lock_guard lock(mutex_);
  if (by_key_.contains(key)) return pipeline;  // Another thread was faster.
  const auto entry = by_use_.emplace(by_use_.end(), key, pipeline);
  by_key_.emplace(entry->first, entry);
  if (by_use_.size() > kMostPipelines) {
    by_key_.erase(by_use_.front().first);
    dropped.splice(dropped.end(), by_use_, by_use_.begin());
  }
  return pipeline;
}

}  // namespace weft::detail::gpu
