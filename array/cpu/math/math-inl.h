// Elementary functions on Highway vectors of float and double, compiled once for each target.
//
// Every function is within 4 ULP over its whole domain and treats NaN, infinities and signed zeros
// as C does. A lane's result depends on that lane alone, and is the same on every target that has
// fused multiply-add, provided that the includer is built with -ffp-contract=off.
//
// Each polynomial is a minimax (Remez) fit, weighted by its effect on the relative error of the
// result. Its coefficients are listed from the constant term up.

#if defined(WEFT_ARRAY_CPU_MATH_MATH_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_ARRAY_CPU_MATH_MATH_INL_H_
#undef WEFT_ARRAY_CPU_MATH_MATH_INL_H_
#else
#define WEFT_ARRAY_CPU_MATH_MATH_INL_H_
#endif

#include "weft/array/cpu/math/erf-inl.h"
#include "weft/array/cpu/math/exponential-inl.h"
#include "weft/array/cpu/math/hyperbolic-inl.h"
#include "weft/array/cpu/math/inverse_trigonometric-inl.h"
#include "weft/array/cpu/math/logarithm-inl.h"
#include "weft/array/cpu/math/power-inl.h"
#include "weft/array/cpu/math/root-inl.h"
#include "weft/array/cpu/math/trigonometric-inl.h"

#endif
