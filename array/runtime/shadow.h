#pragma once

#include "weft/array/ir/node.h"
#include "weft/array/ir/trace.h"

// A tape for reverse mode holds only the values that a derivative reads. In place of any other
// large one it holds a *shadow*: a node with the same dtype, shape and device, and no value. The
// array itself is then freed, or written in place, as if it were not tracked.
namespace weft::detail {

TapeEntry without_unread_values(TapeEntry entry);

// The same address for a node and its shadow.
const Node* identity_of(const Node* node);

}  // namespace weft::detail
