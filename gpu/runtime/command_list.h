#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "weft/array/base/small_vector.h"
#include "weft/array/ir/primitive.h"
#include "weft/gpu/runtime/runtime.h"

namespace weft::detail::gpu {

// How a shader reaches a buffer.
enum class Access : uint8_t {
  kScalar,  // Its one element is among the parameters. An empty buffer passes for a zero.
  kBound,
  kAddressed,  // Its address is among the parameters.
};

// The access to each of the buffers that a list is run on.
using Signature = SmallVector<Access, 16>;

// One dispatch, with blanks in its parameters for what only a run knows.
struct Command {
  struct Operand {
    int buffer;
    // The two parameters for its address, or -1 if it is bound.
    int address = -1;
    // Bound inputs beyond the device's bindings are copied into the last, and share that memory.
    int memory = 0;
  };
  // A parameter that counts elements from the start of an operand's memory.
  struct Origin {
    int operand;
    int parameter;
    int64_t itemsize;
  };
  // The one or two parameters for the bits of a buffer that is a scalar.
  struct Scalar {
    int buffer;
    int parameter;
    int words;
  };

  std::shared_ptr<Pipeline> pipeline;
  std::vector<uint32_t> parameters;
  SmallVector<Operand, 4> operands;  // No buffer is there twice.
  SmallVector<Origin, 4> origins;
  SmallVector<Scalar, 2> scalars;
  int memories = 0;
  int outputs = 0;         // The first so many memories are written.
  int packed_memory = -1;  // The one that is shared, if any.
  int64_t work = 0;
  bool continues = false;  // It runs further groups of the command before it.
};

// Which late errors a buffer takes on, besides its own.
struct ErrorFlow {
  int buffer;
  SmallVector<int, 4> sources;  // Buffers.
  SmallVector<int, 1> checks;
};

// Dispatches on numbered buffers. Each run is given the first of those, and the rest are
// temporaries. Kernels write one, and a Routine runs it.
class CommandList {
 public:
  // A buffer of this list that stands for one of another.
  struct Alias {
    int buffer;
    int64_t offset;  // In bytes.
  };

  CommandList(Runtime& runtime, Signature given);

  Runtime& runtime() const { return runtime_; }
  const Capabilities& capabilities() const { return runtime_.capabilities(); }

  int given() const { return given_; }
  int buffers() const { return accesses_.size(); }
  Access access(int buffer) const { return accesses_[buffer]; }
  int64_t temporary_bytes(int buffer) const { return temporary_bytes_[buffer - given_]; }

  // Returns the number of a new one. It takes memory only if a command uses it.
  int temporary(int64_t bytes);

  // The number of the check, which is that of its FaultRecord in the buffer `faults`.
  int number_of(const std::shared_ptr<const RangeCheck>& check);
  int faults() const { return faults_; }

  void add(Command command) { commands_.push_back(std::move(command)); }
  void add(ErrorFlow flow) { flows_.push_back(std::move(flow)); }
  // Takes an alias for each of the other's given buffers.
  void append(CommandList other, std::span<const Alias> given);

  const std::vector<Command>& commands() const { return commands_; }
  const std::vector<ErrorFlow>& flows() const { return flows_; }
  const std::vector<std::shared_ptr<const RangeCheck>>& checks() const { return checks_; }

 private:
  int add_check(std::shared_ptr<const RangeCheck> check);

  Runtime& runtime_;
  int given_;
  Signature accesses_;
  std::vector<int64_t> temporary_bytes_;
  int faults_ = -1;
  std::vector<Command> commands_;
  std::vector<ErrorFlow> flows_;
  std::vector<std::shared_ptr<const RangeCheck>> checks_;
};

}  // namespace weft::detail::gpu
