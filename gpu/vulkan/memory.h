#pragma once

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "weft/gpu/runtime/driver.h"
#include "weft/gpu/vulkan/card.h"
#include "weft/gpu/vulkan/deletion_queue.h"

namespace weft::detail::gpu::vulkan {

struct VulkanMemory : Memory {
  VulkanMemory(VkBuffer buffer, int64_t bytes) : Memory(bytes), buffer(buffer) {}

  bool is_applications() const { return !lease; }

  VkBuffer buffer;
  std::byte* mapped = nullptr;  // Set for staging memory.
  void* allocation = nullptr;
  std::optional<DeletionQueue::Lease> lease;

  // The queue's: how many barriers it had recorded at the last read and write.
  int64_t read_at = -1;
  int64_t written_at = -1;
};

inline VulkanMemory& memory_of(const Range& range) {
  return static_cast<VulkanMemory&>(*range.memory);
}

enum class MemoryUsage : uint8_t {
  kArrays,              // On the device.
  kParameters,          // Written by the host, and on the device if the host can reach that.
  kRecordedParameters,  // On the device, where commands write them.
  kUpload,
  kDownload,  // Cached by the host.
};

// Cuts buffers out of a few large allocations.
class Allocator {
 public:
  Allocator(const Card& card, VkDevice device, DeletionQueue& deletion_queue);
  ~Allocator();

  // Null if there is no room. What the host writes needs no flush.
  std::shared_ptr<VulkanMemory> allocate(MemoryUsage usage, int64_t bytes);
  // The same, but with a MemoryError in place of null.
  std::shared_ptr<VulkanMemory> for_staging(MemoryUsage usage, int64_t bytes);

  // Shows the host what finished work wrote to kDownload memory.
  const std::byte* fetch(const Range& range);

  // The size of the largest heap on the device.
  int64_t device_bytes() const { return device_bytes_; }

 private:
  struct Vma;

  std::string device_name_;
  VkDevice device_;
  PFN_vkGetBufferDeviceAddress get_address_ = nullptr;  // Null if arrays have none.
  DeletionQueue& deletion_queue_;
  std::unique_ptr<Vma> vma_;
  int64_t device_bytes_ = 0;
};

// Hands out mapped ranges, each for one use. Short ones share a page, which goes when the last of
// them does and its work is done.
class Staging {
 public:
  // Each range starts at a multiple of `alignment`, and its buffer goes on for at least `reach`.
  Staging(Allocator& allocator, MemoryUsage usage, int64_t alignment = 16, int64_t reach = 0)
      : allocator_(allocator), usage_(usage), alignment_(alignment), reach_(reach) {}

  // Throws a MemoryError if there is no room.
  Range take(int64_t bytes);

 private:
  Allocator& allocator_;
  const MemoryUsage usage_;
  const int64_t alignment_;
  const int64_t reach_;
  std::mutex mutex_;
  std::shared_ptr<Memory> page_;
  int64_t used_ = 0;
};

}  // namespace weft::detail::gpu::vulkan
