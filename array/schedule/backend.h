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

struct Plan;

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

  // The plan's sequences are numbered after its kernels.
  virtual void launch(int kernel, std::span<const Binding> buffers) const = 0;

  // About how much memory it takes.
  virtual int64_t bytes() const = 0;
};

// The steps of a Loop, each of which is a run of `plan`. Its first inputs and outputs are the
// carry.
struct LoopBody {
  // An input that lies further on at each step: a slice, or the place for an output.
  struct Cursor {
    int input;
    int64_t stride;  // In bytes.
  };

  const Plan& plan;
  std::shared_ptr<const Executable> kernels;  // The plan's, of any primitive. They keep it alive.
  int carries;
  SmallVector<Cursor, 4> cursors;
  bool is_while;  // No step is taken once the first carry is false.
};

// One kernel that takes many steps of a loop. Any number of threads may launch it at once.
class FusedLoop {
 public:
  virtual ~FusedLoop() = default;

  // How many steps a launch may take, of which so many are certain to be wanted. With zero, the
  // caller takes the next step itself.
  virtual int64_t most_steps(int64_t certain_steps) const = 0;

  // `buffers` are the inputs of the first step, and then other memory for each of the last carry.
  virtual void launch(int64_t steps, std::span<const Binding> buffers) const = 0;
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
    // A pass over more points than this is refused, and so does not wait for a later call.
    int64_t most_points = INT64_MAX;
    // The most instructions that passes may have when they are merged. More would have too many
    // live values for a core's cache, or for a thread's registers.
    int longest_program = 288;
    // The most outputs of a map that takes in a later one which needs it. They are often only on
    // their way to one more, which then joins too.
    int most_chained_outputs = 8;
    // Whether a kernel costs more than repeating a cheap map wherever its result is broadcast.
    bool repeats_broadcast_maps = false;
    // Whether a large update and the copy of its base do better as one map, cut into boxes.
    bool copies_around_updates = false;
    // Whether checking values again for each of their consumers costs less than storing them.
    bool repeats_checks = false;
    // Whether a Matmul may be of half floats. It sums in float32, and rounds once.
    bool multiplies_half_floats = false;
    // Whether a kEpilogue hands its product to the map in registers, and so needs no room for it.
    bool holds_products = false;
    // The longest line of an Fft that it has a kernel for. Other transforms are composed of shorter
    // ones, and in the end of products.
    int64_t longest_fft = 0;
    // The most launches that it takes as one sequence.
    int longest_sequence = 1;
    // If it chooses them itself: where the one that starts with a launch ends.
    int (*end_of_sequence)(const Plan& plan, int first) = nullptr;
    // Whether a launch of the kernel cannot throw. Null if results never reuse inputs.
    bool (*always_finishes)(const Kernel& kernel) = nullptr;
    // How many rows of this length to take through the passes of a kRows at a time. Null if the
    // back end works on all rows at once, and then they have the same length in every pass.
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

  // Prepares those of a plan's kernels that are this device's. The plan outlives the result.
  virtual std::unique_ptr<const Executable> compile(const Plan& plan) = 0;

  // Null if each step has to be a run of its own.
  virtual std::unique_ptr<const FusedLoop> fuse_loop(const LoopBody& body) = 0;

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
