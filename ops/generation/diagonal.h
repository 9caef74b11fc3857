#pragma once

#include <optional>
#include <vector>

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// Diagonals. Number 0 is the main one; positive ones lie above it, and negative ones below.
namespace weft {

// An N x M matrix, square by default, of ones on diagonal `k` and zeros elsewhere. It has the
// default float dtype unless one is given.
Array eye(Int N, std::optional<Int> M = none, Int k = 0, std::optional<DType> dtype = none);
Array eye(Int N, std::optional<Int> M, DType dtype);
Array eye(Int N, DType dtype);

// The n x n identity matrix, of the default float dtype unless one is given.
Array identity(Int n, std::optional<DType> dtype = none);

// For a vector, the square matrix that has it on diagonal `k`. For a matrix, that diagonal.
Array diag(const ArrayLike& v, Int k = 0);

// The square matrix that has the flattened `v` on diagonal `k`.
Array diagflat(const ArrayLike& v, Int k = 0);

// A diagonal of the matrices that two axes span, as a new last axis in place of those two. It is a
// view if one of them steps over the whole of the other, and else copies the diagonal alone.
Array diagonal(const ArrayLike& a, Int offset = 0, Int axis1 = 0, Int axis2 = 1);

// The sum along `diagonal`. Integers and bool are summed in 64 bits unless a dtype is given.
Array trace(const ArrayLike& a, Int offset = 0, Int axis1 = 0, Int axis2 = 1,
            const DTypeOptions& options = {});

// The indices of the main diagonal of an array that has `ndim` axes of extent `n`.
std::vector<Array> diag_indices(Int n, Int ndim = 2);

// `diag_indices` for `arr`, which has two or more axes of one extent.
std::vector<Array> diag_indices_from(const ArrayLike& arr);

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/generation/generated/diagonal.inc"  // IWYU pragma: export
