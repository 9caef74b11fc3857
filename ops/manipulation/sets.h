#pragma once

#include "weft/array/array.h"

// Flattened arrays as sets. The results ascend, and no NaN in one array matches one in the other,
// except in a union. `assume_unique` promises that neither array has duplicates.
namespace weft {

// The distinct elements that are in either array.
Array union1d(const ArrayLike& ar1, const ArrayLike& ar2);

// The distinct elements that are in both arrays.
Array intersect1d(const ArrayLike& ar1, const ArrayLike& ar2, bool assume_unique = false);

struct IntersectionResult {
  Array values;
  Array indices1;
  Array indices2;
};

// `intersect1d`, and the int64 position at which each value first occurs in each array.
IntersectionResult intersect1d_with_indices(const ArrayLike& ar1, const ArrayLike& ar2,
                                            bool assume_unique = false);

// The distinct elements that are in one array and not in the other.
Array setxor1d(const ArrayLike& ar1, const ArrayLike& ar2, bool assume_unique = false);

// The distinct elements of `ar1` that are not in `ar2`. With `assume_unique` they keep their order.
Array setdiff1d(const ArrayLike& ar1, const ArrayLike& ar2, bool assume_unique = false);

}  // namespace weft

#include "weft/ops/manipulation/generated/sets.inc"  // IWYU pragma: export
