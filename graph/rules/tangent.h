#pragma once

#include <exception>
#include <optional>
#include <span>
#include <vector>

#include "weft/array/ir/primitive.h"
#include "weft/graph/rules/change.h"
#include "weft/graph/rules/cotangent.h"
#include "weft/graph/rules/operation.h"

// The forward rule of each primitive. It shares its coefficients with the reverse rule.
namespace weft::detail {

// The change of one value in forward mode.
struct Tangent {
  // As it was given: every zero of it is structural, so it needs no mask until it is computed with.
  static Tangent seed(Array value) { return {std::move(value), none, true}; }
  static Tangent of(const Change& change) { return {change.value, change.support}; }
  static Tangent of(const Cotangent& change) { return {change.value(), change.support()}; }

  bool is_zero() const { return !value && !error; }
  // These throw `error`.
  Cotangent get() const;
  Change as_change() const;

  std::optional<Array> value = none;
  std::optional<Array> support = none;  // It broadcasts to the value's shape.
  bool is_seed = false;
  // There is no derivative here. That is an error only if a result depends on it, which it does not
  // where a custom rule overrules it.
  std::exception_ptr error = nullptr;
};
using Tangents = std::vector<Tangent>;

// The tangent of the float result of a primitive that has one result. A write may use up the
// tangent of its base.
Tangent push_forward(const Primitive& primitive, const Operation& operation,
                     std::span<Tangent> tangents);

}  // namespace weft::detail
