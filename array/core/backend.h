#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "weft/array/core/buffer.h"
#include "weft/array/core/kernel.h"
#include "weft/array/core/stage.h"

namespace weft::detail {

class Node;

// A device: its memory, and the kernels that run on it. Back ends are never destroyed, and any
// thread may call them. They count their own kernels and transfers for `stats()`.
class Backend {
 public:
  struct Traits {
    std::string_view name;         // The kind of device: "CPU", "Vulkan".
    std::string_view description;  // Which one it is.
    // Results of at most this many elements are computed at the call, since deferring them would
    // cost more than fusing them could save.
    int64_t eager_limit;
    bool has_float64;
    bool can_wait = true;  // A page cannot block until its GPU is done.
  };

  const Traits& traits() const { return traits_; }

  // Uninitialised memory, or a MemoryError.
  virtual BufferRef allocate(int64_t bytes) = 0;

  // Zeros, if the device can give this many without writing them, and else null.
  virtual BufferRef allocate_free_zeros(int64_t bytes) = 0;

  // Room for one element, which the caller writes through `data()` before anything reads it.
  virtual BufferRef allocate_scalar(DType dtype) = 0;

  // `bytes` of `whole` from `offset` on, to be read.
  virtual BufferRef part_of(const BufferRef& whole, int64_t offset, int64_t bytes) = 0;

  // Waits until `buffer` has been written, and throws if that met a bad value.
  virtual void wait(const Buffer& buffer) = 0;

  // `wait`, and then a copy to the host of the bytes from `offset` on.
  virtual void read(const Buffer& buffer, int64_t offset, std::span<std::byte> bytes) = 0;

  // `buffers` has an entry for each of the kernel's arguments, null for a fused Iota.
  virtual void run(const Kernel& kernel, std::span<const Buffer* const> buffers,
                   Buffer& output) = 0;

  // `buffers` is by slot, and null for an output that only these passes read.
  virtual void run_rows(const RowPasses& passes, std::span<const BufferRef> buffers) = 0;

  // May compute a result within the eager limit from computed operands without being given a
  // kernel. Returns whether it did. For the four arithmetic ops, `output` may be an operand's.
  virtual bool run_directly(const Map& map, std::span<Node* const> operands, const Node& result,
                            Buffer& output) = 0;

 protected:
  explicit Backend(const Traits& traits) : traits_(traits) {}
  ~Backend() = default;

 private:
  Traits traits_;
};

}  // namespace weft::detail
