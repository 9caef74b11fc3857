#pragma once

#include <memory>

#include "weft/array/ir/node.h"
#include "weft/array/ir/trace.h"

// How new nodes join the traces of their operands.
namespace weft::detail {

using Traces = SmallVector<std::shared_ptr<Trace>, 1>;

// Adds the open traces that follow an operation on `operands`. Returns whether any is abstract.
bool inherit_traces(Traces& traces, const Primitive& primitive, Operands operands);

// A transform reads a recipe's operands long after the call. So if the operation `is_tracked`, the
// recipe has copies of those whose memory is volatile.
std::shared_ptr<Recipe> make_recipe(bool is_tracked, const Primitive& primitive, Operands operands);

// The traces of an operation that may have an effect, or several results. An effect belongs to the
// innermost abstract trace, even if no operand descends from that.
class TracedOperation {
 public:
  TracedOperation(Primitive primitive, Operands operands);

  // Whether the operation is only to be recorded.
  bool is_abstract() const { return is_abstract_; }

  // Makes new nodes its results, and records it.
  Results adopt(Results results) const;

 private:
  Primitive primitive_;
  Operands operands_;
  Traces traces_;
  bool is_abstract_;
  const Trace* owner_of_effect_ = nullptr;
};

}  // namespace weft::detail
