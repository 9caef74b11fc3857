#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "weft/array/array.h"
#include "weft/array/ir/trace.h"
#include "weft/graph/rules/cotangent.h"

namespace weft::detail {

// Forward mode takes two sweeps, each of which differs a little from that of reverse mode.
enum class Sweep : uint8_t {
  kReverse,
  // This one is only there to be recorded. Its values do not matter, so it tracks no supports.
  kRecorded,
  // This one goes back through that record. Its factors, a custom rule's too, may depend on the
  // function's inputs though they are not on the tape, and so are no constants.
  kTransposed,
};

// Reverse mode: carries `cotangents` from `outputs` back along `tape`, and returns what arrives at
// each of `inputs`. The tape is let go of as it is passed, and with it the values that it holds.
//
// The rules build ordinary nodes, so an enclosing transform can trace this like any other code.
std::vector<Array> pull_back(Tape tape, std::span<const Array> inputs,
                             std::span<const Array> outputs, std::span<const Array> cotangents,
                             Sweep sweep = Sweep::kReverse);

using SumStates = std::vector<CotangentSum::State>;

// `pull_back` for a stretch in the middle of a longer tape. The sums of the distinct `inputs` and
// of `outputs` start as the rest has left them, and those of the inputs are returned to it.
SumStates continue_pull_back(Tape tape, std::span<const Array> inputs, SumStates of_inputs,
                             std::span<const Array> outputs, SumStates of_outputs, Sweep sweep);

}  // namespace weft::detail
