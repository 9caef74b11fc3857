#pragma once

#include "weft/array/array.h"

// The exponential of a matrix.
namespace weft::linalg {

// The sum of A^k / k! over all k, for a square matrix or each in a stack. Integers give the default
// float dtype.
Array expm(const ArrayLike& A);

}  // namespace weft::linalg
