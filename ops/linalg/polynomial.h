#pragma once

#include <optional>

#include "weft/array/array.h"

// The functions of polynomials that need a factorisation. The highest power comes first.
namespace weft {

struct PolyfitOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray w = none;  // A weight for each point, which multiplies its error before squaring.
};

// The roots of a polynomial, in no set order. Unlike NumPy's, they are complex even if all are
// real. Leading zeros are dropped, so their number depends on data.
Array roots(const ArrayLike& p);

// The polynomial of degree `deg` that comes nearest to the points (x, y) in least squares, or a
// column for each column of `y`. `rcond` is as for `linalg::lstsq`, and by default the number of
// points times the epsilon of `x`. NumPy's `full` and `cov` are left to `linalg::lstsq`.
Array polyfit(const ArrayLike& x, const ArrayLike& y, Int deg, std::optional<double> rcond = none,
              const PolyfitOptions& options = {});

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/linalg/generated/polynomial.inc"  // IWYU pragma: export
