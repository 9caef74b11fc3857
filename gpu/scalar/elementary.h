#pragma once

#include "weft/gpu/ir/builder.h"

// C's functions, for f32 or f64. They are polynomials, because the built-in ones are too inexact or
// do not exist. None needs kMultiplyAdd to be fused, and all find special values by their bits.
namespace weft::detail::gpu::scalar {

Value exp(Value x);
Value exp2(Value x);
Value expm1(Value x);
Value sinh(Value x);
Value cosh(Value x);
Value tanh(Value x);
Value erf(Value x);

Value log(Value x);
Value log2(Value x);
Value log10(Value x);
Value log1p(Value x);
Value asinh(Value x);
Value acosh(Value x);
Value atanh(Value x);

Value pow(Value x, Value y);

Value sin(Value x);
Value cos(Value x);
Value tan(Value x);

Value asin(Value x);
Value acos(Value x);
Value atan(Value x);
Value atan2(Value y, Value x);

// For a function whose slope at zero is 1: `result`, or x itself if that is tiny or NaN.
Value unless_tiny(Value x, Value result);

}  // namespace weft::detail::gpu::scalar
