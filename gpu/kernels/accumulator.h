#pragma once

#include "weft/array/types/dtype.h"
#include "weft/array/types/reduction.h"
#include "weft/gpu/ir/builder.h"
#include "weft/gpu/ir/capabilities.h"

namespace weft::detail::gpu {

// A running result: a value, and for the arg forms its position.
class Accumulator {
 public:
  Accumulator(Reduction reduction, DType dtype);

  // The words of shared memory that `gather` needs for each thread.
  static int words(Reduction reduction, DType dtype);

  Value value() const { return value_; }
  Value position() const { return position_; }
  // The value or the position, whichever the reduction gives, as an element of `dtype`.
  Value result(DType dtype) const;

  void add(Value value, Value position, Value counts) const;

  // Leaves the total of `lanes` threads, `spacing` apart, in each of them. Both are powers of two.
  // All the threads of the group must call it.
  void gather(const Capabilities& device, MemoryId board, Value lanes, Value spacing) const;

 private:
  Value beats(Value a, Value b) const;

  Reduction reduction_;
  DType dtype_;
  Variable value_;
  Variable position_;
};

}  // namespace weft::detail::gpu
