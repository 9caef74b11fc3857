#pragma once

#include <functional>
#include <span>
#include <vector>

#include "weft/array/handle.h"

namespace weft::detail {

// The derivative behind a CustomRule node, whose operands are its value, then `inputs` inputs, then
// anything else that the rule needs.
struct DerivativeRule {
  // Gives the inputs' cotangents from every operand, the node itself, and its cotangent.
  std::function<std::vector<Array>(std::span<const Array> operands, const Array& result,
                                   const Array& cotangent)>
      backward;
  int inputs;
};

namespace prim {

// What a backward function is given. It must use no other traced array.
struct Reversal {
  std::span<const Array> inputs;
  std::span<const Array> saved;
  std::span<const Array> results;
  std::span<const Array> cotangents;  // One for each result.
};

// Returns a cotangent for each input, of its shape, and linear in the cotangents given.
// Being made of ordinary nodes, it serves both modes and any order.
using Backward = std::function<std::vector<Array>(const Reversal&)>;

// The float `results`, which were computed from `inputs`, with `backward` as their derivative by
// them.
std::vector<Array> with_derivative(std::span<const Array> results, std::span<const Array> inputs,
                                   Backward backward, std::span<const Array> saved = {});

// `x`, as a constant to every derivative.
Array stop_gradient(const Array& x);

}  // namespace prim
}  // namespace weft::detail
