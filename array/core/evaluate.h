#pragma once

#include "weft/array/core/lowering.h"
#include "weft/array/core/node.h"

namespace weft::detail {

// Computes those of `nodes` that are pending. If a kernel throws, its node stays pending, and the
// next read tries again.
void evaluate(Operands nodes);

inline void evaluate(Node* node) {
  if (!node->computed()) evaluate({&node, 1});
}

// Runs kernels whose sources are all computed.
void run_steps(const Steps& steps, Backend& backend, Buffer& output);

}  // namespace weft::detail
