#pragma once

#include <optional>

#include "weft/array/array.h"
#include "weft/ops/math/products.h"

// The forms that the array API standard gives to functions which are also outside `linalg`. These
// find their matrices in the last two axes.
namespace weft::linalg {

struct VectorAxisOptions {
  KeywordsOnly _ = KeywordsOnly();
  Int axis = -1;  // The one that holds the vectors.
};

struct TensordotOptions {
  KeywordsOnly _ = KeywordsOnly();
  AxisPairs axes = 2;  // A count, or the axes of each operand.
};

struct DiagonalOptions {
  KeywordsOnly _ = KeywordsOnly();
  Int offset = 0;  // Positive ones lie above the main diagonal.
};

struct TraceOptions {
  KeywordsOnly _ = KeywordsOnly();
  Int offset = 0;                     // Positive ones lie above the main diagonal.
  std::optional<DType> dtype = none;  // Of the sum.
};

// The matrix product, as `weft::matmul`.
Array matmul(const ArrayLike& x1, const ArrayLike& x2);

// The product of two or more matrices in the cheapest order, as `weft::multi_dot`.
Array multi_dot(const Arrays& arrays);

// Sums products over pairs of axes, as `weft::tensordot`.
Array tensordot(const ArrayLike& x1, const ArrayLike& x2, const TensordotOptions& options = {});

// The dot product of each pair of vectors. The other axes broadcast.
Array vecdot(const ArrayLike& x1, const ArrayLike& x2, const VectorAxisOptions& options = {});

// The cross product of each pair of vectors of three elements. The other axes broadcast.
Array cross(const ArrayLike& x1, const ArrayLike& x2, const VectorAxisOptions& options = {});

// The matrix of every element of one vector times every element of another.
Array outer(const ArrayLike& x1, const ArrayLike& x2);

// A diagonal of each matrix.
Array diagonal(const ArrayLike& x, const DiagonalOptions& options = {});

// The sum along a diagonal of each matrix.
Array trace(const ArrayLike& x, const TraceOptions& options = {});

// Each matrix transposed, as a view.
Array matrix_transpose(const ArrayLike& x);

}  // namespace weft::linalg
