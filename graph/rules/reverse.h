#pragma once

#include <span>
#include <vector>

#include "weft/array/array.h"
#include "weft/array/ir/trace.h"
#include "weft/graph/rules/cotangent.h"

namespace weft::detail {

// Reverse mode: carries `cotangents` from `outputs` back along `tape`, and returns what arrives at
// each of `inputs`. The tape is let go of as it is passed, and with it the values that it holds.
//
// The rules build ordinary nodes, so an enclosing transform can trace this like any other code.
std::vector<Array> pull_back(Tape tape, std::span<const Array> inputs,
                             std::span<const Array> outputs, std::span<const Array> cotangents,
                             Sweep sweep = Sweep::kReverse);

// `pull_back` for a stretch in the middle of a longer tape. The sums of the distinct `inputs` and
// of `outputs` start as the rest has left them, and those of the inputs are returned to it.
Changes continue_pull_back(Tape tape, std::span<const Array> inputs, Changes of_inputs,
                           std::span<const Array> outputs, Changes of_outputs, Sweep sweep);

// What the rule of an operation with several results is given. It adds what has arrived in the
// `sums` of the results to the `targets` of the operands. Both are null for constants.
struct Backflow {
  // Each is empty for a constant.
  Changes arrived() const;
  Changes at_targets() const;
  std::vector<bool> active_operands() const;
  // Whether the operand has a target that no other shares. A traced function can then continue its
  // sum, and so add a gather's cotangent in place.
  bool has_own_target(size_t operand) const;

  LeafSpan operands;
  std::span<CotangentSum* const> targets;
  LeafSpan results;
  std::span<CotangentSum* const> sums;
  Sweep sweep;
};

}  // namespace weft::detail
