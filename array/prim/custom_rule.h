#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "weft/array/handle.h"

namespace weft::detail {

namespace prim {

// What a backward function is given. It must use no other traced array.
struct Reversal {
  std::span<const Array> inputs;
  std::span<const Array> saved;
  std::span<const Array> results;
  std::span<const Array> cotangents;  // One for each result.
  const std::vector<bool>& wanted;    // The inputs whose cotangents will be used.
};

// What a forward function is given.
struct Perturbation {
  std::span<const Array> inputs;
  std::span<const Array> saved;
  std::span<const Array> tangents;  // One for each input.
  const std::vector<bool>& wanted;  // The inputs whose tangents may be other than zero.
};

// Returns a cotangent for each input, of its shape, and linear in the cotangents given.
// Being made of ordinary nodes, it serves any order.
using Backward = std::function<std::vector<Array>(const Reversal&)>;

// Returns a tangent for each result, and is linear in the tangents given.
using Forward = std::function<std::vector<Array>(const Perturbation&)>;

// One that is null follows as the transpose of the other.
struct Rules {
  Backward backward;
  Forward forward = nullptr;
};

// A user's function may capture what is valid only during the call of a transform, so a traced
// function that holds one is not kept for later calls.
enum class Author : uint8_t { kWeft, kUser };

// The float `results`, which were computed from `inputs`, with `backward` as their derivative by
// them.
std::vector<Array> with_derivative(std::span<const Array> results, std::span<const Array> inputs,
                                   Backward backward, std::span<const Array> saved = {});
std::vector<Array> with_rules(std::span<const Array> results, std::span<const Array> inputs,
                              Rules rules, std::span<const Array> saved, Author author);

// The same for one result and a plain function. Two calls are then equal, so the body of a loop
// that makes one keeps its plan.
using PlainBackward = std::vector<Array> (*)(const Reversal&);
Array with_plain_derivative(const Array& result, std::span<const Array> inputs,
                            PlainBackward backward);

// `x`, as a constant to every derivative.
Array stop_gradient(const Array& x);

}  // namespace prim

// The derivative behind a CustomRule, whose operands are its `results` values, then its `inputs`,
// then anything else that it needs.
struct DerivativeRule {
  std::span<const Array> inputs_among(std::span<const Array> operands) const {
    return operands.subspan(results, inputs);
  }
  std::span<const Array> saved_among(std::span<const Array> operands) const {
    return operands.subspan(results + inputs);
  }

  prim::Rules rules;
  int results;
  int inputs;
  prim::Author author;
};

}  // namespace weft::detail
