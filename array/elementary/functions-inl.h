// The elementary functions. lanes.h says how to include them.
//
// Every function is within 4 ULP over its whole domain and treats NaN, infinities and signed zeros
// as C does. A lane's result depends on that lane alone, and is the same wherever there is fused
// multiply-add, provided that the includer is built with -ffp-contract=off.
//
// Each polynomial is a minimax (Remez) fit, weighted by its effect on the relative error of the
// result. Its coefficients are listed from the constant term up.

#include "weft/array/elementary/arithmetic-inl.h"

// These need only the arithmetic,
#include "weft/array/elementary/exponential-inl.h"
#include "weft/array/elementary/inverse_trigonometric-inl.h"
#include "weft/array/elementary/logarithm-inl.h"
#include "weft/array/elementary/trigonometric-inl.h"

// and these the exponential or the logarithm too.
#include "weft/array/elementary/erf-inl.h"
#include "weft/array/elementary/hyperbolic-inl.h"
#include "weft/array/elementary/power-inl.h"
#include "weft/array/elementary/root-inl.h"
