#pragma once

#include <optional>

#include "weft/array/array.h"

// How variables change together. Each row of a matrix is a variable, and a vector is one variable.
namespace weft {

struct CovOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool rowvar = true;              // If false, the variables are the columns.
  bool bias = false;               // Makes the default `ddof` 0, rather than 1.
  std::optional<Int> ddof = none;  // The divisor is the number of observations less this.
  OptionalArray fweights = none;   // How many times each observation was made.
  OptionalArray aweights = none;   // How much each observation counts, relative to the others.
  std::optional<DType> dtype = none;
};

struct CorrcoefOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool rowvar = true;  // If false, the variables are the columns.
  std::optional<DType> dtype = none;
};

// The covariance of each pair of the variables of `m` and then `y`. One variable gives a 0-d array.
template <class = void>
Array cov(const ArrayLike& m, const OptionalArray& y = none, const CovOptions& options = {});

// Pearson's correlation, in [-1, 1], of each pair of the variables of `x` and then `y`.
template <class = void>
Array corrcoef(const ArrayLike& x, const OptionalArray& y = none,
               const CorrcoefOptions& options = {});

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/math/generated/covariance.inc"  // IWYU pragma: export
