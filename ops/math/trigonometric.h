#pragma once

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// Circular and hyperbolic functions. Angles are in radians, and integers give floats.
namespace weft {

// The sine.
Array sin(const ArrayLike& x, const UfuncOptions& options);

// The cosine.
Array cos(const ArrayLike& x, const UfuncOptions& options);

// The tangent.
Array tan(const ArrayLike& x, const UfuncOptions& options);

// The inverse sine, in [-pi/2, pi/2]. It is NaN outside [-1, 1].
Array arcsin(const ArrayLike& x, const UfuncOptions& options);

// The inverse cosine, in [0, pi]. It is NaN outside [-1, 1].
Array arccos(const ArrayLike& x, const UfuncOptions& options);

// The inverse tangent, in [-pi/2, pi/2].
Array arctan(const ArrayLike& x, const UfuncOptions& options);

// The angle of the point whose y is `x1` and whose x is `x2`, in [-pi, pi].
Array arctan2(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// `sqrt(x1 * x1 + x2 * x2)`, without overflow or underflow on the way.
Array hypot(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// The hyperbolic sine.
Array sinh(const ArrayLike& x, const UfuncOptions& options);

// The hyperbolic cosine.
Array cosh(const ArrayLike& x, const UfuncOptions& options);

// The hyperbolic tangent.
Array tanh(const ArrayLike& x, const UfuncOptions& options);

// The inverse hyperbolic sine.
Array arcsinh(const ArrayLike& x, const UfuncOptions& options);

// The inverse hyperbolic cosine, which is NaN below 1.
Array arccosh(const ArrayLike& x, const UfuncOptions& options);

// The inverse hyperbolic tangent, which is NaN outside [-1, 1].
Array arctanh(const ArrayLike& x, const UfuncOptions& options);

// Converts degrees to radians.
Array deg2rad(const ArrayLike& x, const UfuncOptions& options);

// Another name for `deg2rad`.
Array radians(const ArrayLike& x, const UfuncOptions& options);

// Converts radians to degrees.
Array rad2deg(const ArrayLike& x, const UfuncOptions& options);

// Another name for `arcsin`.
Array asin(const ArrayLike& x, const UfuncOptions& options);

// Another name for `arccos`.
Array acos(const ArrayLike& x, const UfuncOptions& options);

// Another name for `arctan`.
Array atan(const ArrayLike& x, const UfuncOptions& options);

// Another name for `arctan2`.
Array atan2(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// Another name for `arcsinh`.
Array asinh(const ArrayLike& x, const UfuncOptions& options);

// Another name for `arccosh`.
Array acosh(const ArrayLike& x, const UfuncOptions& options);

// Another name for `arctanh`.
Array atanh(const ArrayLike& x, const UfuncOptions& options);

// Another name for `rad2deg`.
Array degrees(const ArrayLike& x, const UfuncOptions& options);

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/math/generated/trigonometric.inc"  // IWYU pragma: export
