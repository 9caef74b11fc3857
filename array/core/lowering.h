#pragma once

#include <span>
#include <vector>

#include "weft/array/core/kernel.h"
#include "weft/array/core/node.h"

namespace weft::detail {

// A node is computed in one or more passes, each of which is a kernel. Returns the pass that
// streams operand number `operand` element by element, and so can have it fused in; or
// kReadWhole if the operand must be in memory.
inline constexpr int kReadWhole = -1;
int pass_that_streams(const Primitive& primitive, int operand);

// A pending node that is computed inside another node's kernel.
struct Fused {
  const Node* node;
  int pass;
  // The nearest fused view on the way to the kernel's own node, or null.
  const Fused* through;
};

// A kernel, and the node that supplies each of its arguments: null for a fused Iota.
struct Step {
  Step(const Primitive& primitive, const Shape& domain, Argument output)
      : kernel(primitive, domain, std::move(output)) {}

  Kernel kernel;
  SmallVector<NodeRef, 4> sources;
};

using Steps = SmallVector<Step, 1>;

// The kernels that compute `result`, which is not a view, from `operands`. `fused` is ordered by
// pass, and within a pass operands come before consumers; the caller holds `graph_mutex` unless it
// is empty. The first pass of an UpdateSlice or Scatter copies the base: a caller who is writing in
// place starts at `first_pass` 1.
Steps lower(const Node& result, const Primitive& primitive, Operands operands,
            std::span<const Fused* const> fused = {}, int first_pass = 0);

}  // namespace weft::detail
