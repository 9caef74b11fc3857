#pragma once

#include <optional>

#include "weft/array/core/scalar_op.h"
#include "weft/graph/rules/operation.h"

namespace weft::detail {

// A product in which a zero on either side wins. The chain rule multiplies with this, which keeps
// the NaN of a branch that `where` did not take out of the gradient.
Array mul_zero(const ArrayLike& a, const ArrayLike& b);

// `change` times the derivative of a map by one of its float operands, or nothing if that is zero
// everywhere. Being elementwise, it is its own transpose.
std::optional<Array> times_partial(ScalarOp op, const Operation& operation, int operand,
                                   const Array& change);

}  // namespace weft::detail
