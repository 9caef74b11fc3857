#pragma once

#include "weft/array/ir/trace.h"
#include "weft/graph/rules/change.h"
#include "weft/graph/rules/leaves.h"
#include "weft/graph/rules/tangent.h"

// Forward mode.
namespace weft::detail {

// While it is open, each operation on what it tracks computes a tangent beside its value.
class ForwardTrace {
 public:
  ForwardTrace();

  // `value`, with that tangent.
  Array track(const Array& value, Tangent tangent) const;

  // Ends the trace, and takes the tangents from `outputs`. One that does not exist is a TraceError.
  Tangents take_tangents(LeafSpan outputs);
  Changes finish(LeafSpan outputs);

 private:
  ScopedTrace scope_;
};

// The same along the tape of a call that has been made already, whose loops and branches run again.
Tangents push_along(const Tape& tape, LeafSpan inputs, const Tangents& tangents, LeafSpan outputs);

// Zeros where there is none, and for what is no float.
Leaves values_of(const Tangents& tangents, LeafSpan outputs);

}  // namespace weft::detail
