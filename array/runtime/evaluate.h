#pragma once

#include "weft/array/ir/node.h"

// When pending work runs.
//
// Two kinds of node are put on the Agenda. A result that is much smaller than the arrays that it
// keeps alive, such as a sum, waits for a consumer only until the next large thing is computed or
// allocated. A variable's next value is computed along with any work that it shares a node with.
namespace weft::detail {

// Computes those of `nodes` that are pending. If a kernel throws, they all stay pending, and the
// next read tries again.
void evaluate(Operands nodes);

inline void evaluate(Node* node) {
  if (!node->computed()) evaluate({&node, 1});
}

// Declares that `node` has just been left pending.
void note_deferral(Node& node);

// Declares that a variable which held `old` now holds `value`.
void note_update(Node& old, Node& value);

// Declares that the caller's reference to `node` is a temporary.
void note_temporary(Node& node);

// Computes the small results that are waiting, so that they let go of their inputs.
void make_room(const Backend& backend);

}  // namespace weft::detail
