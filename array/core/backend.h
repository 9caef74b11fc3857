#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "weft/array/core/buffer.h"
#include "weft/array/core/kernel.h"
#include "weft/array/core/stage.h"

namespace weft::detail {

class Node;

// A device: its memory, and the kernels that run on it. Back ends are never destroyed, and any
// thread may call them.
class Backend {
 public:
  virtual std::string_view name() const = 0;

  // Uninitialised memory, or a MemoryError.
  virtual BufferRef allocate(int64_t bytes) = 0;

  // Zeros, if the device can give this many without writing them, and else null.
  virtual BufferRef allocate_free_zeros(int64_t bytes) = 0;

  // `buffers` has an entry for each of the kernel's arguments, null for a fused Iota.
  virtual void run(const Kernel& kernel, std::span<const Buffer* const> buffers,
                   Buffer& output) = 0;

  // `buffers` is by slot, and null for an output that only these passes read.
  virtual void run_rows(const RowPasses& passes, std::span<const BufferRef> buffers) = 0;

  // Results of at most this many elements are computed at the call, since deferring them would
  // cost more than fusing them could save.
  int64_t eager_limit() const { return eager_limit_; }

  // May compute such a result from computed operands without being given a kernel. Returns
  // whether it did. For the four arithmetic ops, `output` may be an operand's buffer.
  virtual bool run_directly(const Map& map, std::span<Node* const> operands, const Node& result,
                            Buffer& output) = 0;

 protected:
  explicit Backend(int64_t eager_limit) : eager_limit_(eager_limit) {}
  ~Backend() = default;

 private:
  int64_t eager_limit_;
};

}  // namespace weft::detail
