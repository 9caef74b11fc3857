#include "weft/gpu/vulkan/queue.h"

#include <algorithm>
#include <array>
#include <thread>
#include <utility>

#include "weft/gpu/vulkan/commands.h"

namespace weft::detail::gpu::vulkan {
namespace {

// A submission costs the host as much as about ten dispatches, and leaves the device idle for some
// ten microseconds. So a batch goes when it is full, when it has a fair number of commands and the
// device has none, or when it has large operands and as many bytes as the device has yet to finish.
// The fair number doubles each time, until the host next waits.
constexpr int kMostCommands = 256;
constexpr int64_t kMostBytes = int64_t{2} << 30;  // Drivers reset a device over a long batch.
constexpr int64_t kMostStagedBytes = 4 << 20;     // Bounds the staging memory in flight.
constexpr int kFairCommands = 16;
constexpr int64_t kLargeBytes = 8 << 20;
constexpr size_t kMostInFlight = 8;

// A thread that sleeps on a fence wakes tens of microseconds late, so it first polls for this long.
// A software device needs that core itself.
constexpr std::chrono::microseconds kPolling(2000);

constexpr size_t kMostUpdatedWords = 65536 / sizeof(uint32_t);  // By one command.

using Stage = vk::PipelineStageFlagBits;
using Access = vk::AccessFlagBits;

}  // namespace

Queue::Queue(const vk::raii::Device& device, const Card& card, const Connection& connection,
             DeletionQueue& deletion_queue)
    : device_(device),
      queue_(device, connection.queue),
      queue_mutex_(connection.queue_mutex),
      family_(card.queue_family),
      bindings_(card.capabilities.bindings),
      most_work_(card.capabilities.most_work),
      polling_(card.is_software ? std::chrono::microseconds(0) : kPolling),
      deletion_queue_(deletion_queue),
      fair_commands_(kFairCommands) {
  if (!card.has_timeline_semaphores) return;
  const vk::SemaphoreTypeCreateInfo type{.semaphoreType = vk::SemaphoreType::eTimeline};
  timeline_ = device.createSemaphore({.pNext = &type});
}

Queue::~Queue() {
  for (const std::shared_ptr<Batch>& batch : in_flight_) {
    // This fails only on a lost device, whose work counts as done.
    (void)(*device_).waitForFences(1, &*batch->done, true, UINT64_MAX, *device_.getDispatcher());
  }
}

void Queue::dispatch(const VulkanPipeline& pipeline, std::span<const Range> buffers,
                     const Range& parameters, uint32_t groups) {
  const Lock lock = lock_with_room();
  const vk::raii::CommandBuffer& recorder = commands();
  const vk::DescriptorSet set = descriptors_for(pipeline, buffers, memory_of(parameters).buffer);
  order(buffers, pipeline.outputs);
  record_dispatch(recorder, pipeline, set, parameters.offset, groups);
  count_command();
}

vk::DescriptorSet Queue::descriptors_for(const VulkanPipeline& pipeline,
                                         std::span<const Range> buffers, VkBuffer page) {
  if (pipeline.bound.empty() && page == draft_.shared_page) return draft_.shared_set;
  bound_.clear();
  for (const size_t i : pipeline.bound) {
    bound_.push_back({memory_of(buffers[i]).buffer, static_cast<uint64_t>(buffers[i].offset),
                      static_cast<uint64_t>(buffers[i].bytes)});
  }
  const vk::DescriptorSet set =
      make_descriptors(device_, *draft_.batch->descriptors, pipeline, bound_, page);
  if (pipeline.bound.empty()) {
    draft_.shared_set = set;
    draft_.shared_page = page;
  }
  return set;
}

void Queue::replay(const VulkanRecording& recording, std::span<const uint32_t> parameters,
                   int64_t bytes) {
  const Lock lock = lock_with_room();
  const vk::raii::CommandBuffer& recorder = commands();
  // The last replay may still be reading these parameters.
  if (replayed_at_ == barriers_) barrier(kWorkStages);
  for (size_t done = 0; done < parameters.size(); done += kMostUpdatedWords) {
    const auto part =
        parameters.subspan(done, std::min(kMostUpdatedWords, parameters.size() - done));
    recorder.updateBuffer<uint32_t>(recording.parameters(), done * sizeof(uint32_t), part);
  }
  barrier(kWorkStages);
  recorder.executeCommands(recording.commands());
  replayed_at_ = barriers_;
  draft_.bytes += bytes;
  count_command();
}

void Queue::expect_work(int64_t work) {
  const Lock lock(mutex_);
  if (draft_.batch && draft_.work + work > most_work_) submit();
  draft_.work += work;
}

void Queue::clear(const Range& range) {
  const Lock lock = lock_with_room();
  order({&range, 1}, /*outputs=*/1);
  commands().fillBuffer(memory_of(range).buffer, range.offset, range.bytes, 0);
  count_command();
}

uint64_t Queue::copy(const Range& from, const Range& to) {
  const Lock lock = lock_with_room();
  const uint64_t batch = submitted_ + 1;
  order(std::array{to, from}, /*outputs=*/1);
  const vk::BufferCopy region{static_cast<uint64_t>(from.offset), static_cast<uint64_t>(to.offset),
                              static_cast<uint64_t>(from.bytes)};
  commands().copyBuffer(memory_of(from).buffer, memory_of(to).buffer, region);
  draft_.downloads |= memory_of(to).mapped != nullptr;
  count_command();
  return batch;
}

void Queue::acquire(vk::Semaphore semaphore, uint64_t value) {
  const Lock lock = lock_with_room();
  if (semaphore) {
    if (draft_.batch) submit();  // Earlier commands need not wait.
    draft_.awaited = semaphore;
    draft_.awaited_value = value;
  }
  barrier(Stage::eAllCommands);
}

uint64_t Queue::publish() {
  const Lock lock = lock_with_room();
  barrier(Stage::eAllCommands);
  draft_.downloads = true;  // The application's buffer may be mapped.
  submit(/*signal=*/true);
  return submitted_;
}

void Queue::wait(uint64_t batch) {
  Lock lock(mutex_);
  if (batch > submitted_ && draft_.batch) submit();
  fair_commands_ = kFairCommands;
  wait(lock, batch);
}

void Queue::wait_for_all() {
  Lock lock(mutex_);
  if (draft_.batch) submit();
  fair_commands_ = kFairCommands;
  wait(lock, submitted_);
}

Queue::Lock Queue::lock_with_room() {
  Lock lock(mutex_);
  while (in_flight_.size() >= kMostInFlight) wait(lock, deletion_queue_.finished_batch() + 1);
  return lock;
}

const vk::raii::CommandBuffer& Queue::commands() {
  if (draft_.batch) return draft_.batch->commands;
  std::shared_ptr<Batch> batch;
  // A fence cannot be reset while a thread is still on its way out of waiting for it.
  const auto unused = std::ranges::find(spare_, 1, &std::shared_ptr<Batch>::use_count);
  if (unused == spare_.end()) {
    batch = make_batch();
  } else {
    batch = std::move(*unused);
    spare_.erase(unused);
    device_.resetFences(*batch->done);
    batch->command_pool.reset();
    batch->descriptors.reset();
  }
  batch->commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
  deletion_queue_.begin_batch(submitted_ + 1);
  draft_.batch = std::move(batch);
  return draft_.batch->commands;
}

std::shared_ptr<Queue::Batch> Queue::make_batch() const {
  auto pool = device_.createCommandPool(
      {.flags = vk::CommandPoolCreateFlagBits::eTransient, .queueFamilyIndex = family_});
  auto buffers = device_.allocateCommandBuffers({.commandPool = *pool, .commandBufferCount = 1});
  const std::array<vk::DescriptorPoolSize, 2> sizes = {
      {{vk::DescriptorType::eStorageBuffer, kMostCommands * bindings_},
       {vk::DescriptorType::eUniformBufferDynamic, kMostCommands}}};
  auto descriptors = device_.createDescriptorPool(
      {.maxSets = kMostCommands, .poolSizeCount = sizes.size(), .pPoolSizes = sizes.data()});
  return std::make_shared<Batch>(Batch{std::move(pool), std::move(buffers[0]),
                                       std::move(descriptors), device_.createFence({})});
}

// A barrier also orders the commands of other batches.
void Queue::barrier(vk::PipelineStageFlags stages) {
  record_barrier(commands(), stages);
  ++barriers_;
}

// Comes before a command that uses `ranges`, and writes the first `outputs` of them.
void Queue::order(std::span<const Range> ranges, size_t outputs) {
  const auto writes = [&](size_t i) { return i < outputs; };
  if (replayed_at_ == barriers_) barrier(kWorkStages);
  for (size_t i = 0; i < ranges.size(); ++i) {
    const VulkanMemory& memory = memory_of(ranges[i]);
    if (memory.written_at == barriers_ || (writes(i) && memory.read_at == barriers_)) {
      barrier(kWorkStages);
    }
  }
  for (size_t i = 0; i < ranges.size(); ++i) {
    VulkanMemory& memory = memory_of(ranges[i]);
    draft_.bytes += ranges[i].bytes;
    if (memory.mapped != nullptr) {
      draft_.staged_bytes += ranges[i].bytes;  // No such range is used twice, so it needs no mark.
    } else {
      (writes(i) ? memory.written_at : memory.read_at) = barriers_;
    }
  }
}

void Queue::count_command() {
  const bool fair = ++draft_.commands % fair_commands_ == 0;
  const bool large = draft_.bytes >= kLargeBytes;
  if (fair || large) retire();
  const bool full = draft_.commands == kMostCommands || draft_.bytes >= kMostBytes ||
                    draft_.staged_bytes >= kMostStagedBytes;
  const bool starved = fair && in_flight_.empty();
  if (starved) fair_commands_ = std::min(2 * fair_commands_, kMostCommands);
  if (full || starved || (large && draft_.bytes >= bytes_in_flight())) submit();
}

int64_t Queue::bytes_in_flight() const {
  int64_t bytes = 0;
  for (const std::shared_ptr<Batch>& batch : in_flight_) bytes += batch->bytes;
  return bytes;
}

void Queue::submit(bool signal) {
  // Until the error of a failed submission has stopped all threads, none may build on its work.
  if (std::exchange(dropped_work_, true)) throw vk::DeviceLostError("vkQueueSubmit");
  const Draft draft = std::exchange(draft_, {});
  const vk::raii::CommandBuffer& recorder = draft.batch->commands;
  if (draft.downloads) {
    const vk::MemoryBarrier memory{.srcAccessMask = Access::eTransferWrite,
                                   .dstAccessMask = Access::eHostRead};
    recorder.pipelineBarrier(Stage::eTransfer, Stage::eHost, {}, memory, {}, {});
  }
  recorder.end();

  const uint64_t number = submitted_ + 1;
  const uint32_t waits = draft.awaited ? 1 : 0;
  const uint32_t signals = signal ? 1 : 0;
  const vk::PipelineStageFlags waiting = Stage::eAllCommands;
  const vk::TimelineSemaphoreSubmitInfo values{.waitSemaphoreValueCount = waits,
                                               .pWaitSemaphoreValues = &draft.awaited_value,
                                               .signalSemaphoreValueCount = signals,
                                               .pSignalSemaphoreValues = &number};
  const vk::SubmitInfo info{.pNext = waits + signals > 0 ? &values : nullptr,
                            .waitSemaphoreCount = waits,
                            .pWaitSemaphores = &draft.awaited,
                            .pWaitDstStageMask = &waiting,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &*recorder,
                            .signalSemaphoreCount = signals,
                            .pSignalSemaphores = &*timeline_};
  {
    const Lock shared = queue_mutex_ != nullptr ? Lock(*queue_mutex_) : Lock();
    queue_.submit(info, *draft.batch->done);
  }
  draft.batch->bytes = draft.bytes;
  in_flight_.push_back(draft.batch);
  submitted_ = number;
  dropped_work_ = false;
}

void Queue::retire() {
  while (!in_flight_.empty() && in_flight_.front()->done.getStatus() == vk::Result::eSuccess) {
    spare_.push_back(std::move(in_flight_.front()));
    in_flight_.pop_front();
    deletion_queue_.finish_batch(submitted_ - in_flight_.size());
  }
  deletion_queue_.collect();
}

void Queue::wait(Lock& lock, uint64_t batch) {
  for (retire(); deletion_queue_.finished_batch() < batch; retire()) {
    if (dropped_work_) throw vk::DeviceLostError("vkQueueSubmit");
    const std::shared_ptr<Batch> oldest = in_flight_.front();
    lock.unlock();
    wait_for(oldest->done);
    lock.lock();
  }
}

void Queue::wait_for(const vk::raii::Fence& fence) const {
  using Clock = std::chrono::steady_clock;
  for (const Clock::time_point end = Clock::now() + polling_; Clock::now() < end;) {
    if (fence.getStatus() == vk::Result::eSuccess) return;
    std::this_thread::yield();
  }
  (void)device_.waitForFences(*fence, true, UINT64_MAX);
}

}  // namespace weft::detail::gpu::vulkan
