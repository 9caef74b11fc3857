#pragma once

#include <optional>

#include "weft/array/types/scalar_op.h"
#include "weft/graph/rules/cotangent.h"
#include "weft/graph/rules/operation.h"

// The derivative of each scalar op by one of its float operands. `other_is_constant` says that the
// other operand of two does not depend on the inputs.
namespace weft::detail {

inline constexpr char kNoDerivative[] =
    "this function has no derivative; give it one with custom_vjp or custom_jvp";

// Whether the derivative is zero everywhere but at steps.
bool is_step_function(ScalarOp op, int operand);

// Whether it is the same for all nearby inputs, so that `times_partial` needs no support.
bool has_constant_partial(ScalarOp op, int operand, bool other_is_constant);

// `change` times the derivative, or nothing for a step function. Being elementwise, it is its own
// transpose, but for conjugation. The cotangent of a complex value is that of its real part, plus i
// times that of its imaginary part.
std::optional<Cotangent> times_partial(ScalarOp op, const Operation& operation, int operand,
                                       bool other_is_constant, const Cotangent& change,
                                       Sweep sweep);

}  // namespace weft::detail
