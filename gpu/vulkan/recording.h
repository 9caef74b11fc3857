#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "weft/gpu/runtime/driver.h"
#include "weft/gpu/vulkan/deletion_queue.h"
#include "weft/gpu/vulkan/hpp.h"
#include "weft/gpu/vulkan/memory.h"

namespace weft::detail::gpu::vulkan {

// A secondary command buffer, and the buffer from which its dispatches take their parameters. Those
// hold the addresses of the arrays, so one recording serves every run, even while others are
// queued.
class VulkanRecording final : public Recording {
 public:
  VulkanRecording(const vk::raii::Device& device, uint32_t queue_family, Allocator& allocator,
                  DeletionQueue& deletion_queue, std::span<const RecordedDispatch> dispatches);

  vk::CommandBuffer commands() const { return commands_; }
  VkBuffer parameters() const { return parameters_->buffer; }

 private:
  std::shared_ptr<VulkanMemory> parameters_;
  vk::CommandBuffer commands_;
  std::optional<DeletionQueue::Lease> lease_;
};

}  // namespace weft::detail::gpu::vulkan
