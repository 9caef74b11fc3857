#pragma once

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// What is particular to complex numbers. `real` and `imag` come with `//array`.
namespace weft {

// `real + imag * i`, of the narrowest complex dtype that holds both. They broadcast.
Array complex(const ArrayLike& real, const ArrayLike& imag);

// The complex conjugate. A real number is its own.
Array conjugate(const ArrayLike& x, const UfuncOptions& options);

// Another name for `conjugate`.
Array conj(const ArrayLike& x, const UfuncOptions& options);

// The angle from the positive real axis, in [-pi, pi] or else in degrees.
Array angle(const ArrayLike& z, bool deg = false);

// Whether each imaginary part is other than zero.
Array iscomplex(const ArrayLike& x);

// Whether each imaginary part is zero.
Array isreal(const ArrayLike& x);

// Whether the dtype is complex, whatever the values.
bool iscomplexobj(const ArrayLike& x);

// Whether the dtype is not complex.
bool isrealobj(const ArrayLike& x);

// The real part, if every imaginary one is within `tol` of zero, and else `a`. A `tol` over 1
// counts machine epsilons. The dtype depends on the values, so this cannot be traced.
Array real_if_close(const ArrayLike& a, double tol = 100);

// `sort` along the last axis, as complex numbers.
Array sort_complex(const ArrayLike& a);

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/math/generated/complex.inc"  // IWYU pragma: export
