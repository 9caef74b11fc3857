#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "weft/gpu/vulkan/card.h"
#include "weft/gpu/vulkan/compiler.h"
#include "weft/gpu/vulkan/deletion_queue.h"
#include "weft/gpu/vulkan/hpp.h"
#include "weft/gpu/vulkan/memory.h"
#include "weft/gpu/vulkan/recording.h"

namespace weft::detail::gpu::vulkan {

// Records commands into batches, which are numbered from 1, and submits them. Commands take effect
// in order, but overlap unless one writes what another uses. Any thread may call, and one that
// waits holds up no other.
class Queue {
 public:
  Queue(const vk::raii::Device& device, const Card& card, const Connection& connection,
        DeletionQueue& deletion_queue);
  // Waits for what was submitted, and drops the rest.
  ~Queue();

  uint32_t family() const { return family_; }

  void dispatch(const VulkanPipeline& pipeline, std::span<const Range> buffers,
                const Range& parameters, uint32_t groups);
  void replay(const VulkanRecording& recording, std::span<const uint32_t> parameters,
              int64_t bytes);
  void expect_work(int64_t work);
  void clear(const Range& range);
  // Returns the number of its batch.
  uint64_t copy(const Range& from, const Range& to);

  // Later commands follow all that anyone has submitted so far, and `semaphore` if that is given.
  void acquire(vk::Semaphore semaphore, uint64_t value);
  // Submits the commands so far, ahead of all that anyone submits later. Returns the value that
  // `timeline` takes when they are done.
  uint64_t publish();
  vk::Semaphore timeline() const { return *timeline_; }

  void wait(uint64_t batch);
  void wait_for_all();

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Batch {
    vk::raii::CommandPool command_pool;
    vk::raii::CommandBuffer commands;
    vk::raii::DescriptorPool descriptors;
    vk::raii::Fence done;
    int64_t bytes = 0;  // Of its operands, once it is submitted.
  };

  // What is known of the batch that is being recorded.
  struct Draft {
    std::shared_ptr<Batch> batch;  // Null until it has a command.
    int commands = 0;
    int64_t bytes = 0;
    int64_t staged_bytes = 0;
    int64_t work = 0;
    bool downloads = false;
    vk::Semaphore awaited;
    uint64_t awaited_value = 0;
    // Shaders that bind nothing share a set, for as long as their parameters share a page.
    vk::DescriptorSet shared_set;
    VkBuffer shared_page = VK_NULL_HANDLE;
  };

  Lock lock_with_room();
  const vk::raii::CommandBuffer& commands();
  std::shared_ptr<Batch> make_batch() const;
  vk::DescriptorSet descriptors_for(const VulkanPipeline& pipeline, std::span<const Range> buffers,
                                    VkBuffer page);
  void barrier(vk::PipelineStageFlags stages);
  void order(std::span<const Range> ranges, size_t outputs);
  void count_command();
  int64_t bytes_in_flight() const;
  void submit(bool signal = false);
  void retire();
  void wait(Lock& lock, uint64_t batch);
  void wait_for(const vk::raii::Fence& fence) const;

  const vk::raii::Device& device_;
  const vk::raii::Queue queue_;
  std::mutex* const queue_mutex_;
  const uint32_t family_;
  const uint32_t bindings_;
  const int64_t most_work_;
  const std::chrono::microseconds polling_;
  DeletionQueue& deletion_queue_;
  vk::raii::Semaphore timeline_ = nullptr;

  std::mutex mutex_;
  Draft draft_;
  uint64_t submitted_ = 0;
  int64_t barriers_ = 0;
  int64_t replayed_at_ = -1;  // How many barriers there were before the last replay.
  int fair_commands_;
  bool dropped_work_ = false;
  std::deque<std::shared_ptr<Batch>> in_flight_;  // A thread that waits for one shares it.
  std::vector<std::shared_ptr<Batch>> spare_;
  std::vector<vk::DescriptorBufferInfo> bound_;
};

}  // namespace weft::detail::gpu::vulkan
