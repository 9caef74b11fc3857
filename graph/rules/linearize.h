#pragma once

#include <vector>

#include "weft/array/ir/primitive.h"
#include "weft/graph/rules/cotangent.h"
#include "weft/graph/rules/operation.h"

// The coefficients of the primitives that are not linear.
namespace weft::detail {

Array zeros_like(const Array& x);
Dims inverse_permutation(const Dims& order);

// The derivative of a product, minimum or maximum by each element of its operand. Ties share.
Array reduction_weights(const Reduce& reduce, const Operation& operation);

// For a scatter that does not add: how much of each element of the result is due to the base, and
// how much of the element that it lands on is due to each update.
struct ScatterWeights {
  Array base;
  Array updates;
};
ScatterWeights scatter_weights(const Scatter& scatter, const Operation& operation);

// For a sort, and a running minimum or maximum: the indices with which a gather from axis 0 on
// would give the result.
std::vector<Array> origins(const Sort& sort, const Operation& operation);
std::vector<Array> origins(const Scan& scan, const Operation& operation);

// Solves `s[i] = terms[i] + factors[i + 1] * s[i + 1]` along `axis`, from the last of `terms`. It
// divides by nothing, so zeros among the factors are safe.
Cotangent solve_recurrence(Array factors, Cotangent terms, int axis);

// `x` moved `steps` further along `axis`, or back, with `fill` in the places that it leaves.
Array shifted(const Array& x, int axis, int64_t steps, int fill);

}  // namespace weft::detail
