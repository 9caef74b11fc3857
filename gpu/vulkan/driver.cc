#include "weft/gpu/vulkan/driver.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <deque>
#include <mutex>
#include <vector>

#include "weft/array/types/message.h"
#include "weft/gpu/ir/builder.h"
#include "weft/gpu/passes/legalize.h"
#include "weft/gpu/vulkan/compiler.h"
#include "weft/gpu/vulkan/hpp.h"
#include "weft/gpu/vulkan/memory.h"
#include "weft/gpu/vulkan/queue.h"
#include "weft/gpu/vulkan/recording.h"

namespace weft::detail::gpu::vulkan {
namespace {

// A large transfer goes in chunks, so that the host copies one while the device copies others.
constexpr int64_t kChunkBytes = 4 << 20;
constexpr size_t kChunksAhead = 3;

// The share of the device's memory that may lie unused in the pool.
constexpr int64_t kPoolShare = 8;

Range chunk_of(const Range& whole, int64_t start) {
  return {whole.memory, whole.offset + start, std::min(kChunkBytes, whole.bytes - start)};
}

// Staging memory that is filled once a batch is done.
struct StagedRead {
  Range staged;
  uint64_t batch;
};

// Copies as many words as parameter 1 says.
Shader word_copier(int threads) {
  using Kind = MemoryInfo::Kind;
  const Shader start = {threads, {{Kind::kOutput}, {Kind::kInput}}, {}};
  return build(start, [&] {
    const Value i = group() * threads + thread();
    when(i < parameter(1), [&] { store(MemoryId{0}, i, load(MemoryId{1}, i)); });
  });
}

}  // namespace

// All that has to go before the device does.
struct VulkanDriver::Session {
  Session(const Card& card, const Connection& connection, DeletionQueue& deletion_queue)
      : capabilities(card.capabilities),
        physical(card.instance, card.physical_device),
        device(physical.device, connection.device, connection.owned),
        allocator(card, connection.device, deletion_queue),
        parameters(allocator, MemoryUsage::kParameters,
                   physical->getProperties().limits.minUniformBufferOffsetAlignment,
                   kParameterWords * sizeof(uint32_t)),
        uploads(allocator, MemoryUsage::kUpload),
        downloads(allocator, MemoryUsage::kDownload),
        compiler(device, physical->getProperties(), card.capabilities, deletion_queue),
        queue(std::make_unique<Queue>(device, card, connection, deletion_queue)) {}

  void dispatch(const Pipeline& pipeline, std::span<const Range> buffers,
                std::span<const uint32_t> words) {
    queue->dispatch(static_cast<const VulkanPipeline&>(pipeline), buffers,
                    stage(parameters, std::as_bytes(words)), words[0]);
  }

  static Range stage(Staging& staging, std::span<const std::byte> bytes) {
    Range staged = staging.take(bytes.size());
    std::memcpy(memory_of(staged).mapped + staged.offset, bytes.data(), bytes.size());
    return staged;
  }

  // The same bytes where a copy command can read them. An application's buffer is promised only
  // for storage, so it takes a shader to get them out.
  Range copyable(const Range& range) {
    if (!memory_of(range).is_applications()) return range;
    std::call_once(copier_made, [&] {
      copier = compiler.compile(legalize(word_copier(capabilities.threads), capabilities));
    });
    const int64_t lead = range.offset % capabilities.binding_alignment;
    const int64_t words = ceil_divide(lead + range.bytes, 4);
    const std::shared_ptr<Memory> copy = allocator.for_staging(MemoryUsage::kArrays, words * 4);
    dispatch(
        *copier,
        std::array{Range{copy, 0, words * 4}, Range{range.memory, range.offset - lead, words * 4}},
        std::array{static_cast<uint32_t>(ceil_divide(words, capabilities.threads)),
                   static_cast<uint32_t>(words)});
    return {copy, lead, range.bytes};
  }

  StagedRead download(const Range& range) {
    Range staged = downloads.take(range.bytes);
    const uint64_t batch = queue->copy(copyable(range), staged);
    return {std::move(staged), batch};
  }

  void receive(const StagedRead& staged_read, std::byte* to) {
    queue->wait(staged_read.batch);
    std::memcpy(to, allocator.fetch(staged_read.staged), staged_read.staged.bytes);
  }

  const Capabilities capabilities;
  PhysicalDevice physical;
  Borrowed<vk::raii::Device> device;
  Allocator allocator;
  Staging parameters;
  Staging uploads;
  Staging downloads;
  Compiler compiler;
  std::unique_ptr<Queue> queue;
  std::once_flag copier_made;
  std::shared_ptr<Pipeline> copier;
};

// Any Vulkan error that gets this far has cost work that later work relies on.
template <class Action>
auto VulkanDriver::use(const Action& action) {
  check_usable();  // After a fork, the mutex may be locked for good.
  const std::shared_lock lock(session_mutex_);
  check_usable();
  try {
    return action(*session_);
  } catch (const vk::SystemError& error) {
    state_ = State::kLost;
    throw DeviceError(message("the device {} was lost ({})", name_, error.what()));
  }
}

template <class Action>
auto VulkanDriver::use_with_room(const Action& action) {
  try {
    return use(action);
  } catch (const MemoryError&) {
    make_room();
    return use(action);
  }
}

class VulkanDriver::Download final : public Readback {
 public:
  Download(VulkanDriver& driver, StagedRead staged_read)
      : driver_(driver), staged_read_(std::move(staged_read)) {}

  bool ready() override { return driver_.deletion_queue_.finished_batch() >= staged_read_.batch; }

  std::span<const std::byte> bytes() override {
    driver_.check_usable();
    const std::lock_guard lock(mutex_);
    if (bytes_.empty()) {
      std::vector<std::byte> received(staged_read_.staged.bytes);
      driver_.use([&](Session& session) { session.receive(staged_read_, received.data()); });
      bytes_ = std::move(received);
      staged_read_.staged = {};
    }
    return bytes_;
  }

 private:
  VulkanDriver& driver_;
  StagedRead staged_read_;
  std::mutex mutex_;
  std::vector<std::byte> bytes_;
};

VulkanDriver::VulkanDriver(const Card& card, const Connection& connection) try
    : name_(card.name),
      adopted_(!connection.owned),
      has_timeline_semaphores_(card.has_timeline_semaphores),
      session_(std::make_unique<Session>(card, connection, deletion_queue_)),
      pool_limit_(session_->allocator.device_bytes() / kPoolShare) {
} catch (const vk::SystemError& error) {
  throw DeviceError(message("cannot open {} ({})", card.name, error.what()));
}

VulkanDriver::~VulkanDriver() { close(); }

std::shared_ptr<Memory> VulkanDriver::allocate(int64_t bytes) {
  return use(
      [&](Session& session) { return session.allocator.allocate(MemoryUsage::kArrays, bytes); });
}

std::shared_ptr<Pipeline> VulkanDriver::compile(const Shader& shader) {
  return use([&](Session& session) { return session.compiler.compile(shader); });
}

void VulkanDriver::dispatch(const std::shared_ptr<Pipeline>& pipeline,
                            std::span<const Range> buffers, std::span<const uint32_t> parameters) {
  use_with_room([&](Session& session) { session.dispatch(*pipeline, buffers, parameters); });
}

std::unique_ptr<Recording> VulkanDriver::record(std::span<const RecordedDispatch> dispatches) {
  return use_with_room([&](Session& session) {
    return std::make_unique<VulkanRecording>(session.device, session.queue->family(),
                                             session.allocator, deletion_queue_, dispatches);
  });
}

void VulkanDriver::replay(const Recording& recording, std::span<const uint32_t> parameters,
                          int64_t bytes) {
  use([&](Session& session) {
    session.queue->replay(static_cast<const VulkanRecording&>(recording), parameters, bytes);
  });
}

void VulkanDriver::clear(const Range& range) {
  use([&](Session& session) { session.queue->clear(range); });
}

void VulkanDriver::copy(const Range& from, const Range& to) {
  use_with_room([&](Session& session) { session.queue->copy(session.copyable(from), to); });
}

std::shared_ptr<Readback> VulkanDriver::read_later(const Range& range) {
  return use_with_room(
      [&](Session& session) { return std::make_shared<Download>(*this, session.download(range)); });
}

void VulkanDriver::write(const std::byte* from, const Range& to) {
  use_with_room([&](Session& session) {
    for (int64_t start = 0; start < to.bytes; start += kChunkBytes) {
      const Range chunk = chunk_of(to, start);
      session.queue->copy(Session::stage(session.uploads, std::span(from + start, chunk.bytes)),
                          chunk);
    }
  });
}

void VulkanDriver::read(const Range& from, std::byte* to) {
  use_with_room([&](Session& session) {
    session.compiler.save_cache();
    std::deque<StagedRead> coming;
    int64_t asked = 0;
    for (int64_t received = 0; received < from.bytes; received += kChunkBytes) {
      for (; asked < from.bytes && coming.size() < kChunksAhead; asked += kChunkBytes) {
        coming.push_back(session.download(chunk_of(from, asked)));
      }
      session.receive(coming.front(), to + received);
      coming.pop_front();
    }
  });
}

void VulkanDriver::expect_work(int64_t work) {
  use([&](Session& session) { session.queue->expect_work(work); });
}

void VulkanDriver::finish() {
  use([](Session& session) {
    session.compiler.save_cache();
    session.queue->wait_for_all();
  });
}

void VulkanDriver::check_usable() {
  check_not_inherited();
  const State state = state_;
  if (state == State::kOpen) return;
  throw DeviceError(
      message("the device {} was {}", name_, state == State::kLost ? "lost" : "released"));
}

Range VulkanDriver::borrow(const BufferPlace& place, int64_t bytes) {
  auto [buffer, offset, ready] = place;
  if (ready.semaphore != VK_NULL_HANDLE) check_signals();
  return use([&](Session& session) {
    // No call tells the size of a buffer, but this is at least that.
    const uint64_t room =
        (*session.device).getBufferMemoryRequirements(buffer, *session.device.getDispatcher()).size;
    if (offset > room || static_cast<uint64_t>(bytes) > room - offset) {
      throw ValueError(message("{} bytes from offset {} do not fit a buffer of at most {}", bytes,
                               offset, room));
    }
    session.queue->acquire(ready.semaphore, ready.value);
    const int64_t start = offset;
    return Range{std::make_shared<VulkanMemory>(buffer, ceil_divide(start + bytes, 4) * 4), start,
                 bytes};
  });
}

void VulkanDriver::check_signals() const {
  if (has_timeline_semaphores_) return;
  throw DeviceError("needs the feature timelineSemaphore, which adopt was not told of");
}

Signal VulkanDriver::publish() {
  return use([](Session& session) {
    const Signal done = {session.queue->timeline(), session.queue->publish()};
    session.compiler.save_cache();
    return done;
  });
}

void VulkanDriver::close() {
  check_not_inherited();
  State open = State::kOpen;
  state_.compare_exchange_strong(open, State::kClosed);
  const std::lock_guard lock(session_mutex_);
  if (!session_) return;
  session_->queue.reset();
  deletion_queue_.clear();
  session_.reset();
}

}  // namespace weft::detail::gpu::vulkan
