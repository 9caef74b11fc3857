#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "weft/gpu/ir/capabilities.h"
#include "weft/gpu/ir/shader.h"

// All that a graphics API has to supply. Everything above this is shared by all of them.
namespace weft::detail::gpu {

// A buffer on the device. Work that uses it keeps it alive.
class Memory {
 public:
  explicit Memory(int64_t bytes) : bytes(bytes) {}
  virtual ~Memory() = default;

  // Whether it is known that work on it has failed, so that it must not be used again.
  virtual bool is_spoilt() const { return false; }

  const int64_t bytes;
  // By which shaders find it, or zero if it has to be bound. It is a multiple of 16.
  uint64_t address = 0;
};

struct Range {
  std::shared_ptr<Memory> memory;
  int64_t offset;
  int64_t bytes;  // Never zero.
};

// A compiled shader. Work that uses it keeps it alive.
class Pipeline {
 public:
  virtual ~Pipeline() = default;
};

// The parameters of a recorded dispatch start at a multiple of this many words.
inline constexpr int kParameterAlignment = 64;

struct RecordedDispatch {
  const Pipeline* pipeline;
  uint32_t groups;
  uint32_t first_parameter;
  bool waits;  // For all those before it.
};

// Dispatches that the driver can repeat with other parameters. Work that uses it keeps it alive.
class Recording {
 public:
  virtual ~Recording() = default;
};

// A few bytes on their way to the host.
class Readback {
 public:
  virtual ~Readback() = default;

  // Never blocks, submits or throws.
  virtual bool ready() = 0;
  // Waits for them. They last as long as this does.
  virtual std::span<const std::byte> bytes() = 0;
};

// One device and its queue. Work takes effect in the order of these calls, but is batched, and the
// amount in flight is bounded. Any thread may call. Once the device is lost, or in the child of a
// fork, each call is a DeviceError, and the destructors above do nothing that can fail.
class Driver {
 public:
  virtual ~Driver() = default;

  // Uninitialised; or null if the device is full. `bytes` is a positive multiple of 16.
  virtual std::shared_ptr<Memory> allocate(int64_t bytes) = 0;

  // How much freed memory is worth keeping for reuse.
  virtual int64_t pool_limit() const = 0;

  // `shader` has been through `legalize`.
  virtual std::shared_ptr<Pipeline> compile(const Shader& shader) = 0;

  // `buffers` has a range for each of the shader's inputs and outputs, aligned as the capabilities
  // ask and in whole words. `parameters` has at most kParameterWords, and counts the groups in its
  // first: they run as rows of at most kGroupsInRow.
  virtual void dispatch(const std::shared_ptr<Pipeline>& pipeline, std::span<const Range> buffers,
                        std::span<const uint32_t> parameters) = 0;

  // These two are for a device that has addresses, and shaders that bind nothing. The pipelines
  // outlive the recording. A replay uses about `bytes` of memory, and overlaps no other work.
  virtual std::unique_ptr<Recording> record(std::span<const RecordedDispatch> dispatches) = 0;
  virtual void replay(const Recording& recording, std::span<const uint32_t> parameters,
                      int64_t bytes) = 0;

  // Comes before a dispatch or a replay of that much arithmetic. It ends a batch that would then
  // have more than the capabilities' `most_work`.
  virtual void expect_work(int64_t work) = 0;

  // These three take whole words.
  virtual void clear(const Range& range) = 0;
  virtual void copy(const Range& from, const Range& to) = 0;
  virtual std::shared_ptr<Readback> read_later(const Range& range) = 0;

  // `to` starts at a word, and the rest of its last word is spoilt. `from` is free on return.
  virtual void write(const std::byte* from, const Range& to) = 0;

  // Any bytes. This, `finish` and `Readback::bytes` are the only waits for results.
  virtual void read(const Range& from, std::byte* to) = 0;

  // Waits for all the work so far, and frees what only that kept alive.
  virtual void finish() = 0;

  // Throws what any other call would, if the device can no longer be used.
  virtual void check_usable() = 0;

  // Frees what can be freed. A driver that finds no memory for its own use, such as staging, calls
  // this and tries once more before it throws a MemoryError. This calls the driver in turn.
  std::function<void()> make_room = [] {};
};

}  // namespace weft::detail::gpu
