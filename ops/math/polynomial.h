#pragma once

#include "weft/array/array.h"

// Polynomials, as vectors of coefficients with the highest power first.
namespace weft {

// The sum of two polynomials.
Array polyadd(const ArrayLike& a1, const ArrayLike& a2);

// The difference of two polynomials.
Array polysub(const ArrayLike& a1, const ArrayLike& a2);

// The product of two polynomials. Their leading zeros are dropped, so its length depends on data.
Array polymul(const ArrayLike& a1, const ArrayLike& a2);

struct PolydivResult {
  Array quotient;
  Array remainder;
};

// Divides `u` by `v`. The remainder loses leading coefficients within 1e-8 of zero, so its length
// depends on data.
PolydivResult polydiv(const ArrayLike& u, const ArrayLike& v);

// The polynomial that has these roots, and whose first coefficient is 1. For the characteristic
// polynomial of a matrix, pass its eigenvalues.
Array poly(const ArrayLike& seq_of_zeros);

// The `m`th derivative of a polynomial.
Array polyder(const ArrayLike& p, Int m = 1);

// The `m`th antiderivative of a polynomial. `k` has a constant for each integration in turn, or one
// for all; by default they are zero.
Array polyint(const ArrayLike& p, Int m = 1, const OptionalArray& k = none);

// The value of a polynomial at each element of `x`, by Horner's rule.
Array polyval(const ArrayLike& p, const ArrayLike& x);

}  // namespace weft

#include "weft/ops/math/generated/polynomial.inc"  // IWYU pragma: export
