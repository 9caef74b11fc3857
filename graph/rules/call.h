#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "weft/array/array.h"
#include "weft/array/runtime/closure.h"
#include "weft/graph/rules/cotangent.h"
#include "weft/graph/rules/reverse.h"

// How a traced function stays one operation under `grad` and `vmap`. Each rule traces the rules of
// the function's own operations once, and keeps the result as another callee.
namespace weft::detail {

// Whether a Call on these arguments would end up inside another Function or a variable's graph,
// neither of which has a use for it.
bool must_inline(std::span<const Array> arguments);

// The callee's outputs. Under a derivative the Call also returns its costly values, which the
// backward function takes; that computes the maps between them again. The operations are applied
// one by one if they must be, or if that alone keeps the order in which a gradient is summed.
std::vector<Array> call(const Callee::Ref& callee, std::span<const Array> arguments);

// Adds what has arrived in the `sums` of a Call's results to the `targets` of its operands. Both
// are null for constants.
void pull_back_call(const Call& call, std::span<const Array> operands,
                    std::span<CotangentSum* const> targets, std::span<const Array> results,
                    std::span<CotangentSum* const> sums, Sweep sweep);

// The results of a Call for each of `size` examples, along a first axis. The operands that are
// `batched` have that axis too.
std::vector<Array> batch_call(const Call& call, std::span<const Array> operands,
                              const std::vector<bool>& batched, int64_t size);

}  // namespace weft::detail
