#pragma once

#include <optional>

#include "weft/array/array.h"

// Triangles of a matrix, bounded by diagonal `k`: 0 is the main one, and positive ones lie above.
namespace weft {

struct TriangleIndices {
  Array rows;
  Array columns;
};

// An N x M matrix, square by default, of ones on and below diagonal `k` and zeros above. It has the
// default float dtype unless one is given.
Array tri(Int N, std::optional<Int> M = none, Int k = 0, std::optional<DType> dtype = none);
Array tri(Int N, std::optional<Int> M, DType dtype);
Array tri(Int N, DType dtype);

// `m` with zeros above diagonal `k` of its last two axes. A vector stands for each row of a square.
Array tril(const ArrayLike& m, Int k = 0);

// `m` with zeros below diagonal `k` of its last two axes. A vector stands for each row of a square.
Array triu(const ArrayLike& m, Int k = 0);

// The places on and below diagonal `k` of an n x m matrix, square by default, in C order.
TriangleIndices tril_indices(Int n, Int k = 0, std::optional<Int> m = none);

// The places on and above diagonal `k` of an n x m matrix, square by default, in C order.
TriangleIndices triu_indices(Int n, Int k = 0, std::optional<Int> m = none);

// `tril_indices` for the shape of the matrix `arr`.
TriangleIndices tril_indices_from(const ArrayLike& arr, Int k = 0);

// `triu_indices` for the shape of the matrix `arr`.
TriangleIndices triu_indices_from(const ArrayLike& arr, Int k = 0);

}  // namespace weft

#include "weft/ops/generation/generated/triangle.inc"  // IWYU pragma: export
