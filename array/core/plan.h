#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "weft/array/core/stage.h"
#include "weft/array/core/trace.h"

namespace weft::detail {

// A whole function, planned once. Running it builds no node but its results, and any number of
// threads may run it at once.
class Plan {
 public:
  // From the record of an abstract trace whose placeholders were `inputs`.
  Plan(const Tape& tape, Operands inputs, Operands outputs);

  // `inputs` are computed and contiguous, with the placeholders' shapes, dtypes and devices.
  std::vector<NodeRef> run(Operands inputs) const;

 private:
  friend class PlanBuilder;

  struct Allocation {
    Slot slot;
    int64_t bytes;
  };

  // A buffer lives from the stage that first writes it to the last that reads it, and then returns
  // to the pool for the next. One that never leaves its RowPasses is not allocated at all.
  struct Stage {
    Backend* backend;
    SmallVector<Allocation, 1> allocations;
    std::variant<Launch, RowPasses> work;
    SmallVector<Slot, 2> releases;
  };

  struct Output {
    Slot slot;
    Argument view;
    Backend* backend;
  };

  std::vector<BufferRef> constants_;  // For every slot, and null for most. Inputs come first.
  std::vector<Stage> stages_;
  std::vector<Output> outputs_;
};

}  // namespace weft::detail
