#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "weft/array/ir/buffer.h"
#include "weft/array/ir/node.h"
#include "weft/array/schedule/kernel.h"

namespace weft::detail {

// The memory that one launch gives a kernel for one of its buffers.
struct Binding {
  Buffer* buffer;
  int64_t offset;  // In bytes: where place zero of the kernel's layouts is.
  int64_t bytes;   // Of the whole array that lies there, which says whether a cache may hold it.
};

// Kernels, made ready to run on one device. Any number of threads may launch them at once.
class Executable {
 public:
  virtual ~Executable() = default;

  virtual void launch(int kernel, std::span<const Binding> buffers) const = 0;

  // About how much memory it takes.
  virtual int64_t bytes() const = 0;
};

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
    // Whether it runs every kind of Kernel and Pass. If not, each kernel is one pass with one
    // output, and has no kChoose.
    bool fuses_passes = false;
    // If it does: how many rows of this length to take through the passes of a kRows at a time.
    int64_t (*band)(int64_t rows, int64_t length) = nullptr;
    // What the places of temporaries in an arena are multiples of. With zero, each has a buffer.
    int64_t arena_alignment = 0;
  };

  const Traits& traits() const { return traits_; }

  // Uninitialised memory, or a MemoryError.
  virtual BufferRef allocate(int64_t bytes) = 0;

  // Zeros, if the device can give this many without writing them, and else null.
  virtual BufferRef allocate_free_zeros(int64_t bytes) = 0;

  // Room for one element, which the caller writes through `data()` before anything reads it.
  virtual BufferRef allocate_scalar(DType dtype) = 0;

  // Waits until every kernel that was launched has run, if the device can wait.
  virtual void finish() = 0;

  // Waits until `buffer` has been written, and throws if that met a bad value.
  virtual void wait(const Buffer& buffer) = 0;

  // `wait`, and then a copy to the host of the bytes from `offset` on.
  virtual void read(const Buffer& buffer, int64_t offset, std::span<std::byte> bytes) = 0;

  // Prepares those of a plan's kernels that are this device's. They outlive the result.
  virtual std::unique_ptr<const Executable> compile(std::span<const Kernel> kernels) = 0;

  // May compute a result within the eager limit from computed operands without being given a
  // kernel. Returns whether it did. It allocates `output` if that is null. For the four
  // arithmetic ops, it may be an operand's.
  virtual bool run_directly(const Map& map, Operands operands, const Node& result,
                            BufferRef& output) = 0;

 protected:
  explicit Backend(const Traits& traits) : traits_(traits) {}
  ~Backend() = default;

 private:
  Traits traits_;
};

}  // namespace weft::detail
