#pragma once

#include <span>

#include "weft/array/series/series.h"
#include "weft/gpu/ir/builder.h"

// Arithmetic on f32 or f64 that takes more than one statement.
namespace weft::detail::gpu::scalar {

// c[0] + c[1] x + c[2] x^2 + ...
template <class Floats, class Doubles>
Value polynomial(Value x, const series::ByWidth<Floats, Doubles>& coefficients) {
  const auto horner = [&](const auto& c) {
    Value sum = c.back();
    for (auto term = c.rbegin() + 1; term != c.rend(); ++term) sum = add_term(sum, x, *term);
    return sum;
  };
  return is_wide(x.type()) ? horner(coefficients.for_double) : horner(coefficients.for_float);
}

// a / b and sqrt(x) to a few units in the last place, for b and x far from both ends of the range.
Value quotient(Value a, Value b);
Value root(Value x);

// NumPy's functions. On a device that fuses kMultiplyAdd, the first two are almost always
// correctly rounded.
Value divide(Value a, Value b);
Value sqrt(Value x);
Value cbrt(Value x);
Value hypot(Value a, Value b);
Value sign(Value x);
Value floor(Value x);
Value trunc(Value x);
Value rint(Value x);
Value fmod(Value a, Value b);
Value remainder(Value a, Value b);
Value floor_divide(Value a, Value b);

}  // namespace weft::detail::gpu::scalar
