#pragma once

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// What makes a special function of a formula. Formulas take float32 or float64.
namespace weft::detail {

using UnaryFormula = Array (*)(const Array& x);
using BinaryFormula = Array (*)(const Array& a, const Array& b);

// The call of a public function: it promotes the operands, and rounds the result.
Array call_special(const char* name, UnaryFormula formula, const ArrayLike& x,
                   const UfuncOptions& options);
Array call_special(const char* name, BinaryFormula formula, const ArrayLike& a, const ArrayLike& b,
                   const UfuncOptions& options);

// `y = formula(x)`, whose derivative is `slope(x, y)`, so that a tape keeps only those two arrays.
// Where a finite `x` gives a result that is not, the derivative is NaN.
Array with_slope(UnaryFormula formula, BinaryFormula slope, const Array& x);

// The same for a symmetric formula, whose derivative by `a` is `slope(a, b)`.
Array with_slopes(BinaryFormula formula, BinaryFormula slope, const Array& a, const Array& b);

}  // namespace weft::detail
