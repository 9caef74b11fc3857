#pragma once

#include <optional>

#include "weft/array/array.h"

// The distinct elements of an array, in ascending order. Indices and counts are int64.
namespace weft {

struct UniqueOptions {
  KeywordsOnly _ = KeywordsOnly();
  std::optional<Int> axis = none;
  bool equal_nan = true;  // Keeps one NaN for all. As in NumPy, slices with a NaN always differ.
};

struct UniqueCountsResult {
  Array values;
  Array counts;
};

struct UniqueInverseResult {
  Array values;
  Array inverse_indices;  // `values(inverse_indices)` is the input again.
};

struct UniqueAllResult {
  Array values;
  Array indices;  // Where each value first occurs, in C order.
  Array inverse_indices;
  Array counts;
};

// The distinct elements of `ar` or, with an axis, its distinct slices in lexicographic order.
Array unique(const ArrayLike& ar, const UniqueOptions& options = {});

// The distinct elements. Every NaN is distinct.
Array unique_values(const ArrayLike& x);

// The distinct elements, and how often each occurs. Every NaN is distinct.
UniqueCountsResult unique_counts(const ArrayLike& x);

// The distinct elements, and which of them each element of `x` is. Every NaN is distinct.
UniqueInverseResult unique_inverse(const ArrayLike& x);

// The distinct elements, with their first positions, inverse and counts. Every NaN is distinct.
UniqueAllResult unique_all(const ArrayLike& x);

}  // namespace weft

#include "weft/ops/manipulation/generated/unique.inc"  // IWYU pragma: export
