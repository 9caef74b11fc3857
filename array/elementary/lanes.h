#pragma once

// The elementary functions are written over the small interface below. Highway's vectors satisfy it
// by computing, and the code generator's values by recording instructions. An implementation
// includes this file, declares the interface in a namespace of its own, and includes
// `functions-inl.h` inside that namespace. Highway needs that, since it compiles each function once
// for every instruction set.
//
//   WEFT_LANE_INLINE             begins each function
//   D d                          a tag for vectors of LaneOf<D>, which is float or double
//   Vec<D>, Mask<D>              a vector, and what comparing two gives
//   + - * / & | ^ == < <= > >=   as for one lane; the bitwise ones work on floats too
//   splat(d, number)             in every lane
//   bits_of(x), from_bits(d, b)  to and from unsigned integers, which have + - & | and shifts
//   shift_left<n>, shift_right<n>
//   abs, negate, copy_sign, sqrt, round (to even), is_negative (by the sign bit)
//   lesser(a, b), greater(a, b)  b if they are equal or either is NaN
//   mul_add, neg_mul_add         c + a b and c - a b, rounded once if has_fma(d)
//   scale_natively(x, n)         x 2^n, if has_scale(d)
//   select(mask, yes, no), both, either, invert
//   by_libm(d, op, x)            the C library's sine, cosine or tangent, at least of huge angles
//
//   if (const auto patch = patch_if_any(d, mask, variables...)) { ... }
//
// That block may assign to those variables. It is skipped if no lane of the mask is set, and so
// must leave the other lanes as they are.

#include <array>
#include <cstddef>
#include <limits>
#include <numbers>
#include <type_traits>

#include "weft/array/series/series.h"
#include "weft/array/types/scalar_op.h"

// Calls X(Name, function) for each function, where ScalarOp::kName is its op.
// clang-format off
#define WEFT_UNARY_FUNCTIONS(X)                                          \
  X(Exp, exp)       X(Exp2, exp2)     X(Expm1, expm1)                    \
  X(Log, log)       X(Log2, log2)     X(Log10, log10)   X(Log1p, log1p)  \
  X(Sin, sin)       X(Cos, cos)       X(Tan, tan)                        \
  X(Arcsin, asin)   X(Arccos, acos)   X(Arctan, atan)                    \
  X(Sinh, sinh)     X(Cosh, cosh)     X(Tanh, tanh)                      \
  X(Arcsinh, asinh) X(Arccosh, acosh) X(Arctanh, atanh)                  \
  X(Cbrt, cbrt)     X(Erf, erf)
// clang-format on
#define WEFT_BINARY_FUNCTIONS(X) X(Arctan2, atan2) X(Hypot, hypot) X(Power, pow)
