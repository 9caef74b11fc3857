#pragma once

#include <array>
#include <cstdint>

#include "weft/array/base/small_vector.h"
#include "weft/array/core/primitive.h"
#include "weft/array/types/dtype.h"
#include "weft/array/types/layout.h"

namespace weft::detail {

// How a kernel sees one buffer.
struct Argument {
  DType dtype;
  Layout layout;
};

// One value of a program. Values are numbered by their instruction's position.
struct Instruction {
  enum class Kind : uint8_t {
    kLoad,   // The element of argument `operands[0]`.
    kPlace,  // That element's place in its buffer, which does not exist. This is a fused Iota.
    kMap,    // `map` of earlier values.
  };

  Kind kind;
  DType dtype;
  std::array<int, kMaxArity> operands;
  Map map = {ScalarOp::kCopy};
};

// One pass over data, the unit of work for a back end. At each point of `domain` a straight-line
// program computes `results`, which stand for the streamed operands of `primitive`:
//
//   primitive            results      whole operands  output
//   Map                  the value                    of the domain's shape, and any layout
//   Reduce, Scan, Sort   the operand                  contiguous, as are those below
//   Gather               the indices  source
//   Scatter              the indices  updates         holds the base already
//   Compress             the values   mask
//   SearchSorted         the values   sorted
//   Matmul, HostCall                  all
//   Transfer                          the operand, in a buffer of the other device
//
// The other primitives never reach a back end: they turn into layouts, or into kernels for Map.
// Neither the domain nor the output is empty.
struct Kernel {
  Kernel(Primitive primitive, Shape domain, Argument output)
      : primitive(std::move(primitive)), domain(std::move(domain)), output(std::move(output)) {}

  Primitive primitive;
  Shape domain;
  Argument output;
  SmallVector<Instruction, 8> program;
  SmallVector<int, 2> results;
  // The whole operands, in order, then what the program loads, which has the domain's shape.
  SmallVector<Argument, 4> arguments;
};

}  // namespace weft::detail
