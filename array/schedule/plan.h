#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "weft/array/base/origin.h"
#include "weft/array/ir/function.h"
#include "weft/array/schedule/kernel.h"

namespace weft::detail {

// How to compute a Function: which kernels to launch, in what order, and on what memory.
struct Plan {
  // Memory that one run is given or allocates. The function's inputs come first. Each result has a
  // buffer of its own, and temporaries lie in an arena, or in results that are yet to be written.
  struct Buffer {
    Backend* backend;
    int64_t bytes;
    bool is_arena = false;
  };

  // An array in one of the buffers.
  struct Reference {
    int buffer;
    int64_t offset;  // In bytes.
    int64_t bytes;
  };

  struct Launch {
    int kernel;
    SmallVector<Reference, 4> arguments = {};
    SmallVector<int, 1> allocations = {};  // Buffers that are needed from this launch on,
    SmallVector<int, 1> releases = {};     // and that are no longer needed after it.
    SmallVector<Origin, 2> origins = {};
  };

  // Launches that a device may take as one, `whole`. That is given its buffers in ascending order;
  // on a device without an arena, only those that also live outside it.
  struct Sequence {
    int first;
    int end;
    Launch whole;
  };

  struct Output {
    int buffer;
    Argument view;
  };

  // A result that needs no buffer of its own if the caller donates one of these inputs.
  struct Reuse {
    int result;
    SmallVector<int, 4> inputs = {};
  };

  // The memory that the plan itself takes.
  int64_t bytes() const;

  int inputs = 0;
  std::vector<Buffer> buffers;
  std::vector<Kernel> kernels;  // No two are equal.
  std::vector<Launch> launches;
  std::vector<Sequence> sequences;
  std::vector<Reuse> reuses;
  // The function's outputs, and then its optional ones, which may be missing.
  std::vector<std::optional<Output>> outputs;
};

// Takes time in proportion to the function's length. The function has no Call.
Plan schedule(Function function);

}  // namespace weft::detail
