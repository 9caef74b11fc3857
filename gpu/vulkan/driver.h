#pragma once

#include <vulkan/vulkan_core.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <shared_mutex>
#include <string>

#include "weft/gpu/runtime/driver.h"
#include "weft/gpu/vulkan/card.h"
#include "weft/gpu/vulkan/deletion_queue.h"
#include "weft/gpu/vulkan/vulkan.h"

namespace weft::detail::gpu::vulkan {

using weft::vulkan::BufferPlace;
using weft::vulkan::Signal;

// It has to outlive all that it makes, as the driver of a back end does.
class VulkanDriver final : public Driver {
 public:
  VulkanDriver(const Card& card, const Connection& connection);
  ~VulkanDriver() override;

  std::shared_ptr<Memory> allocate(int64_t bytes) override;
  int64_t pool_limit() const override { return pool_limit_; }
  std::shared_ptr<Pipeline> compile(const Shader& shader) override;
  void dispatch(const std::shared_ptr<Pipeline>& pipeline, std::span<const Range> buffers,
                std::span<const uint32_t> parameters) override;
  std::unique_ptr<Recording> record(std::span<const RecordedDispatch> dispatches) override;
  void replay(const Recording& recording, std::span<const uint32_t> parameters,
              int64_t bytes) override;
  void clear(const Range& range) override;
  void copy(const Range& from, const Range& to) override;
  std::shared_ptr<Readback> read_later(const Range& range) override;
  void write(const std::byte* from, const Range& to) override;
  void read(const Range& from, std::byte* to) override;
  void expect_work(int64_t work) override;
  void finish() override;
  void check_usable() override;

  // Whether the device and its queue are an application's.
  bool is_adopted() const { return adopted_; }

  // A range of an application's buffer. Later work follows its signal, and all that the queue has
  // been given so far. A ValueError if the buffer is plainly too short.
  Range borrow(const BufferPlace& place, int64_t bytes);

  // Throws a DeviceError unless the device was made with timeline semaphores.
  void check_signals() const;

  // Submits the work so far, ahead of whatever the application submits next.
  Signal publish();

  bool is_lost() const { return state_ == State::kLost; }

  // Waits for submitted work, and destroys all that was made on the device. Later calls throw.
  void close();

 private:
  enum class State : uint8_t { kOpen, kLost, kClosed };
  struct Session;
  class Download;

  template <class Action>
  auto use(const Action& action);
  // For an action that needs memory, and can be repeated if it finds none.
  template <class Action>
  auto use_with_room(const Action& action);

  const std::string name_;
  const bool adopted_;
  const bool has_timeline_semaphores_;
  DeletionQueue deletion_queue_;
  std::atomic<State> state_ = State::kOpen;
  std::shared_mutex session_mutex_;  // Only `close` locks it alone.
  std::unique_ptr<Session> session_;
  int64_t pool_limit_;
};

}  // namespace weft::detail::gpu::vulkan
