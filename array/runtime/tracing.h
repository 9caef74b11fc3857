#pragma once

#include <memory>

#include "weft/array/ir/node.h"
#include "weft/array/ir/trace.h"

// How new nodes join the traces of their operands.
namespace weft::detail {

using Traces = SmallVector<std::shared_ptr<Trace>, 1>;

// The active traces that follow an operation.
struct Followers {
  // An effect belongs to the innermost abstract trace, even if no operand descends from that. So
  // does any operation to the innermost branch, if `stays_in_branch` or an operand is tracked.
  Followers(const Primitive& primitive, Operands operands, bool stays_in_branch = false);

  // Those that opened inside every abstract one, from the outermost. They will see the operation
  // only now, where the others see it again when a tape is replayed.
  Traces innermost_concrete() const;

  Traces traces;
  bool is_abstract = false;  // The operation is only to be recorded.
  const Trace* owner_of_effect = nullptr;
};

// A transform reads a recipe's operands long after the call. So if the operation `is_tracked`, the
// recipe has copies of those whose memory is volatile.
std::shared_ptr<Recipe> make_recipe(bool is_tracked, const Primitive& primitive, Operands operands);

// Records an operation in `trace`, if that is active.
void record(Trace& trace, TapeEntry entry);

// Makes new nodes the results of an operation that may have an effect or several, and records it.
Results adopt(Results results, const Followers& followers, const Primitive& primitive,
              Operands operands);

}  // namespace weft::detail
