#pragma once

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// The gamma function and its relatives. Near the zeros of `betaln`, and those of `gammaln` and
// `digamma` on the negative axis, the error is small beside 1 and not beside the result.
namespace weft::special {

// The gamma function: `gamma(n + 1)` is the factorial of n. It is NaN at the negative integers.
Array gamma(const ArrayLike& x, const UfuncOptions& options);

// `log(abs(gamma(x)))`, without overflow on the way. It is infinite at 0, -1, -2 and so on.
Array gammaln(const ArrayLike& x, const UfuncOptions& options);

// The derivative of `gammaln`. It is NaN at the negative integers.
Array digamma(const ArrayLike& x, const UfuncOptions& options);

// `gammaln(a) + gammaln(b) - gammaln(a + b)`, accurate also where those terms cancel.
Array betaln(const ArrayLike& a, const ArrayLike& b, const UfuncOptions& options);

}  // namespace weft::special

// The overloads that leave out arguments.
#include "weft/ops/special/generated/gamma.inc"  // IWYU pragma: export
