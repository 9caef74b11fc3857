#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "weft/gpu/runtime/driver.h"
#include "weft/gpu/vulkan/cache_file.h"
#include "weft/gpu/vulkan/deletion_queue.h"
#include "weft/gpu/vulkan/hpp.h"

namespace weft::detail::gpu::vulkan {

struct VulkanPipeline : Pipeline {
  vk::Pipeline handle;
  vk::PipelineLayout layout;
  vk::DescriptorSetLayout set_layout;
  size_t outputs = 0;         // The shader writes the first so many of its buffers,
  std::vector<size_t> bound;  // and these have bindings.
  std::optional<DeletionQueue::Lease> lease;
};

// Makes pipelines, through a cache that lasts between runs.
class Compiler {
 public:
  Compiler(const vk::raii::Device& device, const vk::PhysicalDeviceProperties& properties,
           const Capabilities& capabilities, DeletionQueue& deletion_queue);

  std::shared_ptr<VulkanPipeline> compile(const Shader& shader);

  // Writes the cache if it has grown, unless writing has had its share of the time. Exit may make
  // no Vulkan call, so this is for whenever the host is about to wait anyway.
  void save_cache();

 private:
  using Clock = std::chrono::steady_clock;

  struct Layout {
    vk::raii::DescriptorSetLayout set;
    vk::raii::PipelineLayout pipeline;
  };

  Layout make_layout(uint32_t buffers) const;

  const vk::raii::Device& device_;
  const Capabilities capabilities_;
  DeletionQueue& deletion_queue_;
  std::vector<Layout> layouts_;  // By the number of storage buffers.

  const CacheFile file_;
  vk::raii::PipelineCache cache_ = nullptr;
  std::atomic<bool> unsaved_ = false;
  std::mutex saving_;
  size_t saved_bytes_ = 0;
  const Clock::time_point start_ = Clock::now();
  Clock::duration spent_saving_ = {};
};

}  // namespace weft::detail::gpu::vulkan
