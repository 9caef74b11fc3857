#pragma once

#include "weft/array/runtime/closure.h"
#include "weft/graph/rules/leaves.h"

// Predication: how a function runs where it cannot be skipped, on a GPU or in a slice of `vmap`.
namespace weft::detail {

// The callee's outputs. Where the 0-d bool `enabled` is false, they are arbitrary: no check fails,
// no host function is called, and no while loop takes a step, now or in a derivative.
Leaves guarded(const Callee& callee, const Array& enabled, LeafSpan arguments);

// Each of `if_true` where `predicate` is, and else the one in its place of `if_false`.
Leaves select_each(const Array& predicate, LeafSpan if_true, LeafSpan if_false);

}  // namespace weft::detail
