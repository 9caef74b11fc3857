#pragma once

#include <functional>
#include <span>
#include <vector>

#include "weft/array/array.h"
#include "weft/array/prim.h"

// The Eliminate primitive, with its derivatives. It runs on every device.
namespace weft::detail {

using Method = Eliminate::Method;

// `function` of the `operands` in one inexact dtype. If there are integers among them, that is the
// widest of the device, and the result is rounded to their `float_type`.
Array in_floats(std::vector<Array> operands,
                const std::function<Array(std::span<const Array> operands)>& function);

// The primitive alone, which is a constant to every derivative.
Array eliminate(Method method, std::span<const Array> operands);

// The x with a x = b, by kSolve, kLower or kUpper, for stacks of one inexact dtype.
Array solve_by(Method method, const Array& a, const Array& b);

// The same for what a user gives as `b`, which may be a vector, and for any dtypes. `solver` is
// given square matrices and their right-hand sides.
Array solve_system(const ArrayLike& a, const ArrayLike& b,
                   const std::function<Array(const Array& a, const Array& b)>& solver);

}  // namespace weft::detail
